import { messageOf } from "@/lib/core/errors";

export interface Finding {
  check: string;
  status: "ok" | "warning" | "failed";
  /** What was found and, unless all is well, the fix. */
  message: string;
}

export type Verdict = Omit<Finding, "check">;

export const ok = (message: string): Verdict => ({ status: "ok", message });
export const warning = (message: string): Verdict => ({ status: "warning", message });
export const failed = (message: string): Verdict => ({ status: "failed", message });

export async function examine(check: string, look: () => Verdict | Promise<Verdict>): Promise<Finding> {
  try {
    return { check, ...(await look()) };
  } catch (error) {
    return { check, ...failed(messageOf(error)) };
  }
}
