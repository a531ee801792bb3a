import dynamic from "next/dynamic";
import { useState } from "react";
import { Card } from "@/components/ui/card";
import type { BoardRow, BoardTask } from "@/lib/features/boards/schemas";
import { seriesOf } from "./chart-series";
import { ScoreBars } from "./score-bars";

// The chart library is most of the page's weight, and the table should not wait for it.
const ScoreRadar = dynamic(async () => (await import("./score-radar")).ScoreRadar, { ssr: false });

const FEWEST_FOR_RADAR = 3;
const SHOWN_AT_FIRST = 6;

export function ScoreChart({ tasks, rows }: { tasks: BoardTask[]; rows: BoardRow[] }) {
  const [toggled, setToggled] = useState<Record<string, boolean>>({});
  const everyone = seriesOf(tasks, rows).map((series, place) => ({
    ...series,
    on: toggled[series.model.id] ?? place < SHOWN_AT_FIRST,
  }));
  const series = everyone.filter(({ on }) => on);
  if (everyone.length === 0) return null;
  return (
    <Card
      title="Strengths and weaknesses"
      description="Choose a model in the legend to show or hide it."
      className="break-inside-avoid"
    >
      <figure aria-label="Scores by task; the table above has the same figures">
        {tasks.length < FEWEST_FOR_RADAR ? (
          <ScoreBars tasks={tasks} series={series} />
        ) : (
          <div className="h-96">
            <ScoreRadar tasks={tasks} series={series} />
          </div>
        )}
      </figure>
      <ul aria-label="Legend" className="mt-4 flex flex-wrap justify-center gap-2">
        {everyone.map(({ model, color, dash, on }) => (
          <li key={model.id}>
            <button
              type="button"
              aria-pressed={on}
              onClick={() => setToggled({ ...toggled, [model.id]: !on })}
              className={`wrap-anywhere flex items-center gap-2 rounded-full border px-3 py-1 text-xs hover:bg-subtle ${on ? "text-strong" : "border-dashed text-muted line-through"}`}
            >
              <svg aria-hidden viewBox="0 0 20 4" className={`w-5 shrink-0 ${on ? "" : "opacity-30"}`}>
                <path d="M0 2h20" stroke={color} strokeWidth="3" strokeDasharray={dash} />
              </svg>
              {model.name}
            </button>
          </li>
        ))}
      </ul>
    </Card>
  );
}
