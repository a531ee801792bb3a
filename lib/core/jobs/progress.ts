import { z } from "zod";

export const JOB_STATUSES = ["queued", "running", "paused", "completed", "failed", "cancelled"] as const;
export type JobStatus = (typeof JOB_STATUSES)[number];

export const LIVE_STATUSES: readonly JobStatus[] = ["queued", "running", "paused"];

export function isLive(status: string): boolean {
  return LIVE_STATUSES.some((live) => live === status);
}

export const jobProgress = z.object({
  status: z.enum(JOB_STATUSES),
  stage: z.string(),
  /** What `done` and `total` count, such as "questions" or "bytes". */
  unit: z.string(),
  done: z.number(),
  total: z.number().nullable(),
  /** Units a second, and the time that the rest will take at that rate. */
  rate: z.number().nullable(),
  secondsLeft: z.number().nullable(),
  /** Why the job is paused, or why it failed. */
  message: z.string().nullable(),
  failureCode: z.string().nullable(),
});

export type JobProgress = z.infer<typeof jobProgress>;

const WINDOW_MS = 20_000;

/** Turns successive counts into a rate over the last seconds of the same stage. */
export function createRateMeter() {
  let readings: { at: number; done: number; stage: string }[] = [];
  return (stage: string, done: number, at: number): number | null => {
    readings = readings.filter((old) => old.stage === stage && old.done <= done && at - old.at <= WINDOW_MS);
    readings.push({ at, done, stage });
    const [first] = readings;
    return first && done > first.done && at > first.at
      ? ((done - first.done) * 1000) / (at - first.at)
      : null;
  };
}

export function formatDuration(seconds: number): string {
  const whole = Math.max(1, Math.round(seconds));
  if (whole < 60) return `${whole} s`;
  const minutes = Math.round(whole / 60);
  return minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/** Such as "120 of 14,042 questions · 35/s · 7 min left". */
export function describeProgress({ unit, done, total, rate, secondsLeft }: JobProgress): string {
  if (!unit) return "";
  const inBytes = unit === "bytes";
  const amount = (value: number) => {
    const scaled = inBytes ? value / 1e6 : value;
    return scaled.toLocaleString("en-US", { maximumFractionDigits: scaled < 10 ? 1 : 0 });
  };
  const count = total === null ? amount(done) : `${amount(done)} of ${amount(total)}`;
  return [
    `${count} ${inBytes ? "MB" : unit}`,
    rate !== null && `${amount(rate)}${inBytes ? " MB" : ""}/s`,
    secondsLeft !== null && `${formatDuration(secondsLeft)} left`,
  ]
    .filter(Boolean)
    .join(" · ");
}
