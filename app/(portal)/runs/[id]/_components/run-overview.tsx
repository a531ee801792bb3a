import { ModelName } from "@/components/scores/model-name";
import { RunWarnings } from "@/components/scores/run-warnings";
import { Score } from "@/components/scores/score";
import { describeRun } from "@/components/scores/set-up";
import { Card } from "@/components/ui/card";
import { metricLabel } from "@/lib/core/scoring/display";
import { figure } from "@/lib/core/text/numbers";
import type { RunBrief } from "@/lib/features/evaluations/schemas";

export function RunOverview({ run }: { run: RunBrief }) {
  return (
    <Card>
      <div className="flex items-start justify-between gap-8">
        <div className="min-w-0 space-y-1">
          <h2 className="flex flex-wrap items-center gap-x-1.5 text-base *:min-w-0">
            <ModelName model={run.model} /> on {run.task.title ?? run.task.name}
          </h2>
          <p className="text-muted">{describeRun(run)}</p>
          <p className="text-muted text-xs">{run.methodReason}</p>
          {run.identities.length > 0 && (
            <details className="wrap-anywhere text-muted text-xs">
              <summary className="cursor-pointer py-1">The weights that its servers reported</summary>
              {run.identities.join("; ")}
            </details>
          )}
          <RunWarnings run={run} />
        </div>
        <div className="shrink-0 text-right">
          <p className="text-muted text-xs">{run.score ? metricLabel(run.score.metric) : "Not finished"}</p>
          {run.score ? (
            <Score metric={run.score.metric} score={run.score} large />
          ) : (
            `${figure(run.done)} of ${figure(run.total)} asked`
          )}
        </div>
      </div>
    </Card>
  );
}
