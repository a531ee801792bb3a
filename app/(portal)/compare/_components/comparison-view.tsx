import { CloseHoldBadge } from "@/components/scores/close-hold-badge";
import { Headline } from "@/components/scores/headline";
import { RunWarnings } from "@/components/scores/run-warnings";
import { Score } from "@/components/scores/score";
import { describeRun } from "@/components/scores/set-up";
import { Card } from "@/components/ui/card";
import { Time } from "@/components/ui/time";
import { metricLabel } from "@/lib/core/scoring/display";
import type { Comparison, TaskChange } from "@/lib/features/comparisons/schemas";
import { type ChangeRow, ChangeTable } from "./change-table";
import { SubjectChanges } from "./subject-changes";

const AVERAGES = { overall: "Overall average", domain: "Domain average", general: "General average" };

const titleOf = ({ first: { task } }: TaskChange) => task.title ?? task.name;

function questionsOf({ first, second }: TaskChange): ChangeRow["questions"] {
  return first.mayAudit ? { first: first.id, second: second.id } : undefined;
}

function TaskCard({ result }: { result: TaskChange }) {
  const { first, second, metric, subjects } = result;
  return (
    <Card
      flush
      className={subjects.some(({ change }) => change !== "unclear") ? "" : "break-inside-avoid"}
      title={titleOf(result)}
      description={`${metricLabel(metric)} · ${describeRun(first)}`}
      actions={first.task.closeHold && <CloseHoldBadge />}
    >
      <div className="grid break-inside-avoid gap-6 px-5 py-4 sm:grid-cols-2">
        {Object.entries({ First: first, Second: second }).map(([side, run]) => (
          <div key={side} className="min-w-0 space-y-1">
            <h3 className="wrap-anywhere text-muted">
              {side}: <span className="font-medium text-strong">{run.model.name}</span>, run {run.id}
            </h3>
            {run.score && <Score metric={metric} score={run.score} />}
            <RunWarnings run={run} />
          </div>
        ))}
      </div>
      {subjects.length > 0 && (
        <SubjectChanges title={titleOf(result)} {...{ subjects, metric }} questions={questionsOf(result)} />
      )}
    </Card>
  );
}

export function ComparisonView({ comparison }: { comparison: Comparison }) {
  const { first, second, headline, results, averages, notCompared } = comparison;
  const [overall] = averages;
  const rows = [
    ...averages
      .filter((one) => results.length > 1 && (one === overall || one.tasks.length !== overall?.tasks.length))
      .map((one) => ({ ...one, name: AVERAGES[one.area], metric: "acc" })),
    ...results.map((result) => ({ ...result, name: titleOf(result), questions: questionsOf(result) })),
  ];
  return (
    <>
      <Headline text={headline} warnings={notCompared.map(({ task, reason }) => `${task}: ${reason}`)} />
      <Card
        flush
        title="Differences"
        description={`The second (${second}) less the first (${first}), on the same questions.`}
      >
        <ChangeTable label="Differences" of="Task" rows={rows} />
        <p className="border-t px-5 py-3 text-muted text-xs">
          Differences of percentages are in points. Right-or-wrong scores get McNemar's exact test and others
          Student's paired test; questions on one passage count as one unit. A change is called better or
          worse only when its p is under 0.05 after Holm's correction for the other rows, so an interval that
          just misses zero can still be unclear. Unclear does not mean equal. Made on{" "}
          <Time value={new Date().toISOString()} />.
        </p>
      </Card>
      {results.map((result) => (
        <TaskCard key={result.task} result={result} />
      ))}
    </>
  );
}
