import { ProgressBar } from "@tremor/react";
import { ScanSearch } from "lucide-react";
import { ModelName } from "@/components/scores/model-name";
import { RunWarnings } from "@/components/scores/run-warnings";
import { Score } from "@/components/scores/score";
import { nameWithBook } from "@/components/scores/set-up";
import { Badge } from "@/components/ui/badge";
import { ButtonLink } from "@/components/ui/button";
import { StatusBadge } from "@/components/ui/status-badge";
import { describeRetrieval } from "@/lib/core/harness/retrieval";
import { formatScore, metricLabel } from "@/lib/core/scoring/display";
import { figure } from "@/lib/core/text/numbers";
import type { RunBrief } from "@/lib/features/evaluations/schemas";

function Running({ run: { done, total, runningScore } }: { run: RunBrief }) {
  return (
    <div className="w-64 space-y-1.5">
      <ProgressBar value={total ? (100 * done) / total : 0} showAnimation />
      <p className="flex justify-between text-muted text-xs tabular-nums">
        <span>
          {figure(done)} of {figure(total)}
        </span>
        {runningScore !== null && <span>{formatScore("acc", runningScore)} right so far</span>}
      </p>
    </div>
  );
}

/** `paired` is set where each model has a run with passages beside its closed-book one. */
export function RunRow({ run, paired }: { run: RunBrief; paired: boolean }) {
  const { score, status } = run;
  return (
    <li className="space-y-2 px-5 py-3">
      <div className="flex flex-wrap items-center gap-x-6 gap-y-2">
        <div className="flex grow flex-wrap items-center gap-3">
          <ModelName model={run.model} />
          {run.retrieval && <Badge tone="info">With {describeRetrieval(run.retrieval)}</Badge>}
          {paired && !run.retrieval && <Badge tone="neutral">Closed book</Badge>}
          {(status === "incomplete" || status === "stopped") && <StatusBadge status="incomplete" />}
        </div>
        {score ? (
          <div className="flex gap-3 text-right">
            <span className="pt-0.5 text-muted text-xs">{metricLabel(score.metric)}</span>
            <Score metric={score.metric} score={score} />
          </div>
        ) : (
          <Running run={run} />
        )}
        {run.mayAudit && (
          <ButtonLink
            href={`/runs/${run.id}`}
            aria-label={`Audit ${nameWithBook(run.model.name, run.retrieval)} on ${run.task.name}`}
            variant="secondary"
            size="sm"
            icon={<ScanSearch />}
          >
            Audit
          </ButtonLink>
        )}
      </div>
      <RunWarnings run={run} />
    </li>
  );
}
