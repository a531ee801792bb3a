import type { Estimate } from "@/lib/core/stats/intervals";
import type { BoardModel, BoardRow, BoardTask } from "@/lib/features/boards/schemas";

const COLORS = 8;
const DASHES = [undefined, "8 3", "2 3", "8 3 2 3"];

export interface Series {
  model: BoardModel;
  color: string;
  /** So that a model is not told by colour alone. */
  dash: string | undefined;
  /** One for each task. */
  scores: (Estimate | null)[];
}

export interface ChartProps {
  tasks: BoardTask[];
  series: Series[];
}

/** The models that have something to draw. Styles go by name, so that a change of rank moves none. */
export function seriesOf(tasks: BoardTask[], rows: BoardRow[]): Series[] {
  const names = rows.map(({ model }) => model.name).sort();
  return rows
    .map(({ model, cells }) => {
      const place = names.indexOf(model.name);
      return {
        model,
        color: `var(--color-series-${(place % COLORS) + 1})`,
        dash: DASHES[(place + Math.floor(place / COLORS)) % DASHES.length],
        scores: tasks.map(({ name }) => {
          const cell = cells.find(({ task }) => task === name);
          return cell?.state === "scored" ? cell : null;
        }),
      };
    })
    .filter(({ scores }) => scores.some(Boolean));
}
