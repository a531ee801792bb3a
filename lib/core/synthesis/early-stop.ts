import { type CategoryTally, REASONS, type Rejection, rankReasons } from "./outcomes";

/** The outcomes since the job began or was resumed and, later, since the last full block. */
export interface Streak {
  settled: number;
  passed: number;
  reasons: CategoryTally["reasons"];
  enough: number;
}

const FIRST_LOOK = 40;
/** Failures take longest, and so end a turn together. A block must be far longer than that tail. */
const BLOCK = 2000;
const HOPELESS = 0.05;

export const newStreak = (enough = FIRST_LOOK): Streak => ({ settled: 0, passed: 0, reasons: {}, enough });

export function isHopeless({ settled, passed, enough }: Streak): boolean {
  return settled >= enough && passed <= settled * HOPELESS;
}

export function extendStreak(streak: Streak, passed: boolean, rejections: Rejection[]): Streak {
  const reasons = { ...streak.reasons };
  for (const { reason } of rejections) reasons[reason] = (reasons[reason] ?? 0) + 1;
  const next = { ...streak, reasons, settled: streak.settled + 1, passed: streak.passed + Number(passed) };
  return next.settled >= BLOCK && !isHopeless(next) ? newStreak(BLOCK) : next;
}

export function explainStop(streak: Streak): string {
  const ranked = rankReasons([streak]);
  const attempts = ranked.reduce((total, { count }) => total + count, 0);
  const causes = ranked.slice(0, 2).map(({ reason, count }) => {
    const { label, advice } = REASONS[reason];
    return `${label} (${Math.round((100 * count) / attempts)}% of rejections). ${advice}`;
  });
  return [`Stopped early: only ${streak.passed} of the last ${streak.settled} pairs passed.`, ...causes].join(
    "\n",
  );
}
