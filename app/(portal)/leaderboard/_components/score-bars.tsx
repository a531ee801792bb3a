import { formatScore } from "@/lib/core/scoring/display";
import type { ChartProps } from "./chart-series";

const percent = (share: number) => `${Math.min(1, Math.max(0, share)) * 100}%`;

/** Stands in for the radar, which needs three tasks. The whisker on each bar is its 95% interval. */
export function ScoreBars({ tasks, series }: ChartProps) {
  return (
    <div className="grid grid-cols-[fit-content(35%)_1fr_auto] items-center gap-x-3 gap-y-2">
      {tasks.map((task, place) => (
        <div key={task.name} className="contents">
          <h3 className={`col-span-3 font-medium text-strong ${place ? "mt-4" : ""}`}>
            {task.title ?? task.name}
          </h3>
          {series.map(
            ({ model, color, scores: { [place]: score } }) =>
              score && (
                <div key={model.id} className="contents" data-series={model.name}>
                  <span className="truncate text-xs">{model.name}</span>
                  <div className="relative h-5 rounded bg-subtle">
                    <div
                      className="h-full rounded opacity-70"
                      style={{ width: percent(score.value), background: color }}
                    />
                    <div
                      className="absolute inset-y-1 flex items-center border-strong border-x"
                      style={{ left: percent(score.low), right: percent(1 - score.high) }}
                    >
                      <div className="h-px grow bg-strong" />
                    </div>
                  </div>
                  <span className="text-right text-xs tabular-nums">
                    {formatScore(task.metric, score.value)}
                  </span>
                </div>
              ),
          )}
        </div>
      ))}
    </div>
  );
}
