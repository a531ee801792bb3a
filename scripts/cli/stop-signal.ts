import { once } from "node:events";

/** Fires on Ctrl-C, on a request to end, and when the parent that forked this process dies. */
export function stopRequested(): { signal: AbortSignal; done: Promise<unknown> } {
  const stop = new AbortController();
  for (const event of ["SIGINT", "SIGTERM", "SIGHUP", "disconnect"]) process.on(event, () => stop.abort());
  return { signal: stop.signal, done: once(stop.signal, "abort") };
}
