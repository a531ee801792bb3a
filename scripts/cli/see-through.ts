import { setTimeout as sleep } from "node:timers/promises";
import { Refusal, type RefusalCode } from "@/lib/core/errors";
import { isLive, type JobProgress } from "@/lib/core/jobs/progress";
import type { Api } from "@/lib/router";
import { createProgressLine } from "./progress-line";
import type { Session } from "./session";
import { stopRequested } from "./stop-signal";

const PAUSE_LIMIT_MS = 10 * 60_000;
const RECONNECTS = 30;

interface Watch<Event> {
  events(signal: AbortSignal): Promise<AsyncIterable<Event>>;
  describe?(event: Event): string;
}

/** Runs or follows a job with its progress on stderr. Ctrl-C cancels it; ten paused minutes leave it paused. */
export async function seeThrough<Event extends { progress: JobProgress }>(
  api: Api,
  session: Session,
  id: string,
  watch: Watch<Event>,
): Promise<void> {
  const interrupt = stopRequested().signal;
  const over = new AbortController();
  const stop = AbortSignal.any([interrupt, over.signal]);
  const line = createProgressLine();

  async function follow() {
    let workedAt = Date.now();
    for (let failures = 0; !stop.aborted; ) {
      try {
        for await (const event of await watch.events(stop)) {
          failures = 0;
          if (event.progress.status !== "paused") workedAt = Date.now();
          if (!isLive(event.progress.status) || Date.now() - workedAt > PAUSE_LIMIT_MS) return;
          line.show(event.progress, watch.describe?.(event));
        }
      } catch (error) {
        // The portal or its database may be restarting.
        if (!stop.aborted && ++failures > RECONNECTS) throw error;
      }
      await sleep(1000, undefined, { signal: stop }).catch(() => {});
    }
  }

  const end = () => over.abort();
  const attending = session.attend(id, stop);
  try {
    await Promise.all([follow().finally(end), session.remote ? attending : attending.finally(end)]);
  } finally {
    line.clear();
  }
  if (interrupt.aborted) await api.jobs.cancel({ id });
  await session.cleanUp?.(id);
}

/** Sees a job through, and throws its failure if it did not complete. */
export async function finishJob(api: Api, session: Session, id: string): Promise<void> {
  await seeThrough(api, session, id, { events: (signal) => api.jobs.watch({ id }, { signal }) });
  for await (const { progress } of await api.jobs.watch({ id })) {
    if (progress.status === "completed") return;
    throw jobFailure(progress);
  }
}

export function jobFailure({ status, message, failureCode }: JobProgress): Refusal {
  return new Refusal(
    (failureCode as RefusalCode | null) ?? "unavailable",
    message ?? `The job is ${status}.`,
  );
}
