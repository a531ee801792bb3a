import { Dices, Users } from "lucide-react";
import { type ReactNode, useDeferredValue } from "react";
import { ModelName } from "@/components/scores/model-name";
import { Score } from "@/components/scores/score";
import { VerdictBadges } from "@/components/scores/verdicts";
import { type Column, DataTable } from "@/components/ui/data-table";
import { Tooltip } from "@/components/ui/tooltip";
import { formatScore } from "@/lib/core/scoring/display";
import { counted } from "@/lib/core/text/numbers";
import {
  type BoardRow,
  type BoardTask,
  marksOfAverage,
  type ReferenceRow,
  type Standings,
} from "@/lib/features/boards/schemas";
import { describeQuestions } from "./describe-column";
import { modelFacts } from "./model-facts";
import { shownAverages } from "./shown-averages";
import { StandingsCell } from "./standings-cell";
import { TaskDetails } from "./task-details";
import type { View } from "./use-view";

type Row = BoardRow | ReferenceRow;

/** A screenful. The browser draws the rest, so that a long table does not hold up the portal's other readers. */
const ROWS_SENT_DRAWN = 12;

function explained(details: ReactNode, note: string) {
  return (button: ReactNode) => (
    <>
      <Tooltip content={details}>{button}</Tooltip>
      <span className="block font-normal text-muted">{note}</span>
    </>
  );
}

const reference = (value: number | null = null) => (
  <span className="text-muted italic">{value === null ? "–" : formatScore("acc", value)}</span>
);

function taskColumn(task: BoardTask, place: number, view: View): Column<Row> {
  return {
    id: `task:${task.name}`,
    header: (
      <span className="line-clamp-2 max-w-32 whitespace-normal text-right">{task.title ?? task.name}</span>
    ),
    wrapHeader: explained(
      <TaskDetails task={task} />,
      (task.higherIsBetter ? describeQuestions(task.column) : "Lower is better") +
        (task.column.retrieval ? ", with passages" : ""),
    ),
    align: "right",
    className: "align-top",
    sortValue(row) {
      if (!("model" in row)) return row.scores[place];
      const cell = row.cells[place];
      return cell?.state === "scored" ? cell.value : null;
    },
    cell: (row) =>
      "model" in row ? (
        <StandingsCell task={task} cell={row.cells[place]} view={view} />
      ) : (
        reference(row.scores[place])
      ),
  };
}

function averageColumn(
  { key, label, tasks }: ReturnType<typeof shownAverages>[number],
  shown: BoardTask[],
): Column<Row> {
  const titles = tasks.map((task) => task.title ?? task.name);
  return {
    id: key,
    header: label,
    wrapHeader: explained(
      `The mean of ${titles.join(", ")}, each with equal weight.`,
      counted(tasks.length, "task"),
    ),
    align: "right",
    className: "bg-brand-soft/40 align-top",
    sortValue: (row) => ("model" in row ? row[key]?.value : row[key]),
    cell(row) {
      if (!("model" in row)) return reference(row[key]);
      if (row[key]) {
        return (
          <div className="flex flex-col items-end gap-0.5">
            <Score metric="acc" score={row[key]} />
            <VerdictBadges verdicts={marksOfAverage(shown, row, key)} />
          </div>
        );
      }
      return (
        <span className="whitespace-nowrap text-muted text-xs">{key === "average" ? "Not ranked" : "–"}</span>
      );
    },
  };
}

const rankColumn: Column<Row> = {
  id: "rank",
  header: "Rank",
  className: "w-14 align-top text-muted tabular-nums",
  cell: (row) =>
    "model" in row && (
      <>
        {row.rank ?? "–"}
        {row.tied && <span className="block text-xs"> tied</span>}
      </>
    ),
};

const nameColumn: Column<Row> = {
  id: "model",
  header: "Model",
  className: "min-w-56 align-top",
  pinned: true,
  sortValue: (row) => ("model" in row ? row.model.name : null),
  cell: (row) =>
    "model" in row ? (
      <>
        <ModelName model={row.model} />
        <p className="wrap-anywhere text-muted text-xs">
          {Object.values(modelFacts(row.facts)).filter(Boolean).join(" · ")}
        </p>
      </>
    ) : (
      <span className="wrap-anywhere inline-flex items-center gap-1.5 text-muted italic">
        {row.kind === "people" ? <Users aria-label="People" /> : <Dices aria-label="Baseline" />}
        {row.name}
      </span>
    ),
};

export function StandingsTable({
  standings: { tasks, rows, references },
  view,
}: {
  standings: Standings;
  view: View;
}) {
  const drawn = useDeferredValue(rows.length, ROWS_SENT_DRAWN);
  const shown = tasks.filter(({ hidden }) => !hidden);
  const averages = shownAverages(tasks).map((average) => averageColumn(average, shown));
  return (
    <DataTable<Row>
      label="Leaderboard"
      columns={[
        ...(averages.length ? [rankColumn] : []),
        nameColumn,
        ...averages,
        ...shown.map((task, place) => taskColumn(task, place, view)),
      ]}
      rows={[...rows.slice(0, drawn), ...references]}
      rowKey={(row) => ("model" in row ? row.model.id : `${row.kind}:${row.name}`)}
      initialSort={{ id: "average", desc: true }}
    />
  );
}
