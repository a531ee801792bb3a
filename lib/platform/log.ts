import { randomBytes } from "node:crypto";
import { format } from "node:util";
import { z } from "zod";
import { Refusal } from "@/lib/core/errors";

export function log(
  level: "info" | "warning" | "error",
  event: string,
  facts: Record<string, unknown> = {},
): void {
  process.stderr.write(`${JSON.stringify({ time: new Date().toISOString(), level, event, ...facts })}\n`);
}

// Not through `environment`, which may be the very thing that failed.
const debugging = () => z.stringbool().safeParse(process.env.MILBENCH_DEBUG).data;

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
    message: safeMessage || debugging() ? error.message : undefined,
    at: frames.map((frame) => frame.trim()).filter((frame) => /^at .*:\d+:\d+\)?$/.test(frame)),
    cause: error.cause === undefined ? undefined : describeDefect(error.cause),
  };
}

/** Logs an unexpected error, and gives what the user is told instead. */
export function reportDefect(event: string, error: unknown): string {
  const reference = randomBytes(4).toString("hex");
  log("error", event, { reference, ...describeDefect(error) });
  return `Something went wrong inside MilBench. Its log has the details under reference ${reference}.`;
}

/** Node prints an uncaught error whole, and a database's error holds the values of its statement. */
export function logCrashes(): void {
  process.on("uncaughtException", (error) => {
    log("error", "crash", describeDefect(error));
    process.exit(1);
  });
}

/** Next.js and libraries print errors whole too. This turns what they print into lines of the log. */
export function logConsole(): void {
  for (const [method, level] of [
    ["error", "error"],
    ["warn", "warning"],
  ] as const) {
    console[method] = (...printed: unknown[]) => {
      const error = printed.find((value) => value instanceof Error) ?? new Error(format(...printed));
      log(level, "library", describeDefect(error));
    };
  }
}
