import { Score } from "@/components/scores/score";
import { nameWithBook } from "@/components/scores/set-up";
import { VerdictBadges } from "@/components/scores/verdicts";
import { Card } from "@/components/ui/card";
import { type Column, DataTable } from "@/components/ui/data-table";
import { metricLabel } from "@/lib/core/scoring/display";
import type { Result } from "@/lib/features/evaluations/schemas";

const COLUMNS: Column<Result>[] = [
  { id: "group", header: "Group", cell: ({ task }) => task, sortValue: ({ task }) => task },
  {
    id: "model",
    header: "Model",
    cell: ({ model, corpus }) => nameWithBook(model, corpus),
    sortValue: ({ model }) => model,
  },
  { id: "metric", header: "Metric", cell: ({ metric }) => metricLabel(metric) },
  {
    id: "score",
    header: "Score",
    align: "right",
    cell: (result) => (
      <div className="flex flex-wrap items-center justify-end gap-x-2">
        <VerdictBadges verdicts={result.verdicts} />
        <Score metric={result.metric} score={result} />
      </div>
    ),
    sortValue: ({ value }) => value,
  },
];

export function GroupAverages({ results }: { results: Result[] }) {
  if (results.length === 0) return null;
  return (
    <Card flush title="Group averages">
      <DataTable
        label="Group averages"
        columns={COLUMNS}
        rows={results}
        rowKey={({ task, model, corpus, metric }) => JSON.stringify([task, model, corpus, metric])}
      />
    </Card>
  );
}
