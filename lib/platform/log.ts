import { randomBytes } from "node:crypto";
import { Refusal } from "@/lib/core/errors";

export function log(level: "info" | "error", event: string, facts: Record<string, unknown> = {}): void {
  process.stderr.write(`${JSON.stringify({ time: new Date().toISOString(), level, event, ...facts })}\n`);
}

/**
 * An error's kind and place. Its message is left out, because those of parsers and of the database
 * quote the text that they failed on, which may be a close-hold question or a key.
 */
export function describeDefect(error: unknown): Record<string, unknown> {
  if (!(error instanceof Error)) return { kind: typeof error };
  const safeMessage = error instanceof Refusal || "syscall" in error;
  const start = error.stack?.indexOf(error.message) ?? -1;
  const frames = start < 0 ? [] : (error.stack?.slice(start + error.message.length).split("\n") ?? []);
  return {
    kind: error.constructor.name,
    code: "code" in error ? error.code : undefined,
    message: safeMessage || process.env.MILBENCH_DEBUG ? error.message : undefined,
    at: frames.map((frame) => frame.trim()).filter((frame) => frame.startsWith("at ")),
    cause: error.cause === undefined ? undefined : describeDefect(error.cause),
  };
}

/** Logs an unexpected error, and gives what the user is told instead. */
export function reportDefect(event: string, error: unknown): string {
  const reference = randomBytes(4).toString("hex");
  log("error", event, { reference, ...describeDefect(error) });
  return `Something went wrong inside MilBench. Its log has the details under reference ${reference}.`;
}
