import type { ReactNode } from "react";
import { ModelName } from "@/components/scores/model-name";
import { Score } from "@/components/scores/score";
import { count } from "@/components/scores/set-up";
import { type Column, DataTable } from "@/components/ui/data-table";
import { Tooltip } from "@/components/ui/tooltip";
import type { BoardRow, BoardTask, Standings } from "@/lib/features/boards/schemas";
import { describeQuestions } from "./describe-column";
import { StandingsCell } from "./standings-cell";
import { TaskDetails } from "./task-details";
import type { View } from "./use-view";

function explained(details: ReactNode, note: string) {
  return (button: ReactNode) => (
    <>
      <Tooltip content={details}>{button}</Tooltip>
      <span className="block font-normal text-muted">{note}</span>
    </>
  );
}

function taskColumn(task: BoardTask, place: number, view: View): Column<BoardRow> {
  return {
    id: `task:${task.name}`,
    header: (
      <span className="wrap-break-word max-w-32 whitespace-normal text-right">{task.title ?? task.name}</span>
    ),
    wrapHeader: explained(
      <TaskDetails task={task} />,
      task.higherIsBetter ? describeQuestions(task.column) : "Lower is better",
    ),
    align: "right",
    className: "align-top",
    sortValue: ({ cells: { [place]: cell } }) => (cell?.state === "scored" ? cell.value : null),
    cell: ({ cells }) => <StandingsCell task={task} cell={cells[place]} view={view} />,
  };
}

export function StandingsTable({ standings: { tasks, rows }, view }: { standings: Standings; view: View }) {
  const averaged = tasks.filter((task) => task.averaged).map((task) => task.title ?? task.name);
  const average: Column<BoardRow> = {
    id: "average",
    header: "Average",
    wrapHeader: explained(
      `The mean of ${averaged.join(", ")}, each with equal weight.`,
      count(averaged.length, "task"),
    ),
    align: "right",
    className: "bg-brand-soft/40 align-top",
    sortValue: ({ average }) => average?.value,
    cell: ({ average }) =>
      average ? (
        <Score metric="acc" score={average} />
      ) : (
        <span className="whitespace-nowrap text-muted text-xs">Not ranked</span>
      ),
  };
  const columns: Column<BoardRow>[] = [
    {
      id: "rank",
      header: "Rank",
      className: "w-14 align-top text-muted tabular-nums",
      cell: ({ rank }) => rank ?? "–",
    },
    {
      id: "model",
      header: "Model",
      className: "min-w-56 align-top",
      pinned: true,
      sortValue: ({ model }) => model.name,
      cell: ({ model }) => <ModelName model={model} />,
    },
    average,
    ...tasks.filter(({ hidden }) => !hidden).map((task, place) => taskColumn(task, place, view)),
  ];
  return (
    <DataTable
      label="Leaderboard"
      columns={averaged.length ? columns : columns.filter(({ id }) => id !== "rank" && id !== "average")}
      rows={rows}
      rowKey={({ model }) => model.id}
      initialSort={{ id: "average", desc: true }}
    />
  );
}
