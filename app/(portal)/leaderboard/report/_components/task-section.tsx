import { describeColumn } from "@/app/(portal)/leaderboard/_components/describe-column";
import { CloseHoldBadge } from "@/components/scores/close-hold-badge";
import { IntervalBar } from "@/components/scores/interval-bar";
import { ModelName } from "@/components/scores/model-name";
import { Card } from "@/components/ui/card";
import { PlainTable } from "@/components/ui/plain-table";
import { formatScore, isShare, metricLabel, VERDICT_WORDING } from "@/lib/core/scoring/display";
import { counted } from "@/lib/core/text/numbers";
import type { BoardCell, BoardTask, Standings } from "@/lib/features/boards/schemas";

const UNSCORED = { incomplete: "Incomplete", elsewhere: "Run in another set-up", missing: "Not run" };

/** A report is handed on, so it gives verdicts without their evidence, which can quote the key. */
function verdictOf(cell: BoardCell): string {
  if (cell.state !== "scored") return UNSCORED[cell.state];
  const labels = [
    ...cell.verdicts.map(({ kind }) => VERDICT_WORDING[kind].label),
    cell.newerIncomplete && "Earlier run",
    cell.shortened && "Fewer examples",
  ];
  return labels.filter(Boolean).join(", ") || "None";
}

export function TaskSection({
  task,
  place,
  standings,
}: {
  task: BoardTask;
  place: number;
  standings: Standings;
}) {
  const format = (value: number) => formatScore(task.metric, value);
  const baseline = Math.max(task.chance ?? 0, task.majority ?? 0) || null;
  const references = standings.references.flatMap(({ name, scores: { [place]: value } }) =>
    value == null ? [] : `${name}: ${format(value)}`,
  );
  const rows = standings.rows.flatMap(({ model, cells: { [place]: cell } }) => {
    if (!cell) return [];
    const score = cell.state === "scored" ? cell : null;
    const cells = [
      <ModelName key="model" model={model} />,
      score && <b key="score">{format(score.value)}</b>,
      score && (
        <span
          key="interval"
          className="whitespace-nowrap"
        >{`${format(score.low)} to ${format(score.high)}`}</span>
      ),
      score && isShare(task.metric) && (
        <IntervalBar key="bar" score={score} scale={{ low: 0, high: 1 }} mark={baseline} />
      ),
      verdictOf(cell),
      <span key="date" className="whitespace-nowrap">
        {score?.finishedAt?.slice(0, 10)}
      </span>,
    ];
    return {
      key: model.id,
      cells,
      order: score ? score.value * (task.higherIsBetter ? -1 : 1) : Number.MAX_VALUE,
    };
  });
  const facts = [
    task.name,
    task.area,
    `${metricLabel(task.metric)}${task.higherIsBetter ? "" : ", lower is better"}`,
    describeColumn(task.column),
    task.passages && counted(task.passages, "passage"),
  ];
  return (
    <Card
      flush
      className="break-inside-avoid"
      title={task.title ?? task.name}
      description={facts.filter(Boolean).join(" · ")}
      actions={task.closeHold && <CloseHoldBadge />}
    >
      <PlainTable
        label={`Scores on ${task.title ?? task.name}`}
        head={[
          "Model",
          "Score",
          "95% interval",
          isShare(task.metric) ? "From 0 to 100%" : "Chart",
          "Warnings",
          "Run on",
        ]}
        rows={rows.sort((a, b) => a.order - b.order)}
      />
      {references.length > 0 && (
        <p className="border-t px-5 py-3 text-muted text-xs">
          {references.join(" · ")}
          {baseline && ". The dashed line is the higher baseline."}
        </p>
      )}
    </Card>
  );
}
