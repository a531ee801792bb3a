import { formatScore } from "@/lib/core/scoring/display";
import type { Estimate } from "@/lib/core/stats/intervals";

/** A score never appears without its 95% interval. */
export function Score({ metric, score, large }: { metric: string; score: Estimate; large?: boolean }) {
  const bound = (value: number) => formatScore(metric, value).replace("%", "");
  return (
    <span className="relative inline-block whitespace-nowrap tabular-nums">
      <span
        className={`block font-semibold text-strong ${large ? "text-3xl tracking-tight" : "text-[15px]"}`}
      >
        {formatScore(metric, score.value)}
      </span>
      <span className="block font-normal text-muted text-xs">
        <span className={large ? "" : "sr-only"}>95% interval </span>
        {bound(score.low)} to {bound(score.high)}
      </span>
    </span>
  );
}
