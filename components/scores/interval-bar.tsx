import type { Estimate, Interval } from "@/lib/core/stats/intervals";

interface IntervalBarProps {
  score: Estimate;
  /** What the ends of the bar stand for; the same in every row of a table. */
  scale: Interval;
  /** Where to draw a dashed line, such as no difference or a baseline. */
  mark?: number | null;
}

/** Draws the figures of its table row: a dot on its 95% interval. */
export function IntervalBar({ score, scale: { low, high }, mark }: IntervalBarProps) {
  const at = (value: number) => `${Math.min(1, Math.max(0, (value - low) / (high - low || 1))) * 100}%`;
  return (
    <svg aria-hidden className="ml-auto h-5 w-full min-w-24 overflow-visible text-brand">
      <line x1="0" x2="100%" y1="10" y2="10" className="stroke-line" />
      {mark != null && (
        <line x1={at(mark)} x2={at(mark)} y1="-6" y2="26" strokeDasharray="3 2" className="stroke-muted" />
      )}
      <line x1={at(score.low)} x2={at(score.high)} y1="10" y2="10" strokeWidth="2.5" stroke="currentColor" />
      <circle cx={at(score.value)} cy="10" r="4" fill="currentColor" />
    </svg>
  );
}
