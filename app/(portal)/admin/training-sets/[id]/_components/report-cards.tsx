import { Callout } from "@/components/ui/callout";
import { Card } from "@/components/ui/card";
import { PlainTable } from "@/components/ui/plain-table";
import type { GateReport, Report } from "@/lib/core/training-data/recipe";
import {
  gateLines,
  removalLines,
  SOURCE_LABELS,
  type TrainingSet,
} from "@/lib/features/training-sets/schemas";

const figure = (count = 0) => count.toLocaleString("en-US");

const asRows = (lines: [string, number][]) =>
  lines.map(([label, count], place) => ({ key: String(place), cells: [label, figure(count)] }));

export function SourcesCard({ set: { recipe, hash }, report }: { set: TrainingSet; report: Report }) {
  const rows = recipe.sources.map(({ type, name, count, ratio }, place) => {
    const { version, read, taken = 0 } = report.sources[place] ?? {};
    const notes = [
      version && `version ${version}`,
      count && `up to ${figure(count)}`,
      ratio && `ratio ${ratio}`,
    ];
    const source = (
      <>
        <span className="wrap-anywhere">{name}</span>
        <span className="block font-normal text-muted text-xs">
          {[SOURCE_LABELS[type], ...notes].filter(Boolean).join(" · ")}
        </span>
      </>
    );
    const share = `${Math.round((100 * taken) / (report.train + report.validation))}%`;
    return { key: `${type}:${name}`, cells: [source, figure(read), figure(taken), share] };
  });
  return (
    <Card
      flush
      title="Sources"
      description={`Shuffled with seed ${recipe.seed}. The rows' SHA-256 begins ${hash?.slice(0, 8)}.`}
    >
      <PlainTable label="Sources" head={["Source", "Read", "In the set", "Share"]} rows={rows} />
    </Card>
  );
}

export function RemovalsCard({ report }: { report: Report }) {
  return (
    <Card flush title="Removed">
      <PlainTable label="Removed" head={["Reason", "Rows"]} rows={asRows(removalLines(report))} />
    </Card>
  );
}

export function GateCard({ gate }: { gate: GateReport }) {
  return (
    <Card
      flush
      title="Contamination gate"
      description="Against every version of every task's data, as stored when the set was made."
    >
      <PlainTable
        label="Contamination gate"
        head={["Checked against", "Rows removed"]}
        rows={asRows(gateLines(gate))}
      />
      {gate.unchecked.length > 0 && (
        <div className="border-t p-5">
          <Callout tone="warning" title="Not checked, because their data is not here">
            {gate.unchecked.join(", ")}. An evaluator can fetch it on each task's page; then build the set
            again.
          </Callout>
        </div>
      )}
    </Card>
  );
}
