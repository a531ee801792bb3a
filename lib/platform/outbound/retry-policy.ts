import { isOverflow, isOverload, isPermanent } from "@/lib/core/inference/error-wording";
import type { Reply } from "./request";

export const ATTEMPTS = 3;
/** How long a busy server is waited for, and the longest Retry-After that is obeyed. */
export const PATIENCE_MS = 60_000;

/** At a server that fails now and then at random, three failures in a row say nothing of the request. */
const ATTEMPTS_WHEN_FLAKY = 10;
const FLAKY_FOR_MS = 30_000;

const recoveredAt = new Map<string, number>();

/** Notes that a server answered a request that it had just failed. */
export const noteRecovery = (server: string) => void recoveredAt.set(server, Date.now());

/** How often to try a request to a model server, of which the first attempt began at `since`. */
export function attemptsAt(server: string, since: number): number {
  const flaky = Date.now() - Math.min(since, recoveredAt.get(server) ?? 0) < FLAKY_FOR_MS;
  return flaky ? ATTEMPTS_WHEN_FLAKY : ATTEMPTS;
}

export function mayPass(status: number): boolean {
  return status === 408 || status === 424 || status === 429 || (status >= 500 && status !== 501);
}

/** Judges a reply whose status may pass. */
export function judge(status: number, text: string): "final" | "busy" | "failed" {
  if (isPermanent(text)) return "final";
  if (isOverload(status, text)) return "busy";
  return isOverflow(text) ? "final" : "failed";
}

/** Doubles from 0.1 s to 3.2 s, spread so that requests refused together do not return together. */
export function backoffMs(tries: number): number {
  return 100 * 2 ** Math.min(tries - 1, 5) * (0.75 + Math.random() / 2);
}

export function retryAfterMs(headers: Reply["headers"]): number {
  const after = String(headers["retry-after"]);
  const asked = [Number(headers["retry-after-ms"]), Number(after) * 1000, Date.parse(after) - Date.now()];
  return asked.find(Number.isFinite) ?? 0;
}
