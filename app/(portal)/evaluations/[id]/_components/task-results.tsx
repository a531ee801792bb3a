import { CloseHoldBadge } from "@/components/scores/close-hold-badge";
import { describeRun } from "@/components/scores/set-up";
import { Card } from "@/components/ui/card";
import type { RunBrief, RunDetail } from "@/lib/features/evaluations/schemas";
import { Breakdowns } from "./breakdowns";
import { RunRow } from "./run-row";

/** One task's runs. They share a method, so the first speaks for all. */
export function TaskResults({ runs, details }: { runs: RunBrief[]; details: RunDetail[] }) {
  const [first] = runs;
  if (!first) return null;
  return (
    <Card
      flush
      title={first.task.title ?? first.task.name}
      actions={first.task.closeHold && <CloseHoldBadge />}
      description={
        <>
          <p>{describeRun(first)}</p>
          <p className="mt-0.5 text-xs">{first.methodReason}</p>
        </>
      }
    >
      <ul className="divide-y">
        {runs.map((run) => (
          <RunRow key={run.id} run={run} paired={runs.some(({ retrieval }) => retrieval)} />
        ))}
      </ul>
      <Breakdowns runs={details} />
    </Card>
  );
}
