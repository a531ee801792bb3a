import type { RefusalCode } from "@/lib/core/errors";

/** The parent's one message to the child. The key travels here, because a command line is public. */
export interface RunnerSettings {
  file: string;
  model: string;
  /** A hash of the weights. */
  digest: string;
  apiKey: string;
}

/** The child's one message to the parent. */
export type RunnerReport = { port: number } | { code: RefusalCode; message: string };
