"use client";

import { useRouter } from "next/navigation";
import { nameList } from "@/app/(portal)/evaluations/_components/name-list";
import { Callout } from "@/components/ui/callout";
import { Card } from "@/components/ui/card";
import { JobProgressView } from "@/components/ui/job-progress";
import { PageHeader } from "@/components/ui/page-header";
import { StatusBadge } from "@/components/ui/status-badge";
import { Time } from "@/components/ui/time";
import { useJobEvents } from "@/components/ui/use-job-events";
import { formatDuration, isLive } from "@/lib/core/jobs/progress";
import type { EvaluationBrief, EvaluationDetail } from "@/lib/features/evaluations/schemas";
import { Controls } from "./controls";
import { GroupAverages } from "./group-averages";
import { TaskResults } from "./task-results";

export function EvaluationView({ stored }: { stored: EvaluationDetail }) {
  const router = useRouter();
  const url = isLive(stored.status) ? `/api/v1/evaluations/${stored.id}/events` : null;
  const { event, ...stream } = useJobEvents<EvaluationBrief>(url, () => router.refresh());
  const evaluation = event ?? stored;
  const { status, progress, runs, createdAt, finishedAt } = evaluation;
  const ended = progress.status === "completed";
  const shownTasks = [...new Set(runs.map((run) => run.task.name))];
  const withheld = ended ? evaluation.tasks.filter((name) => !shownTasks.includes(name)) : [];

  return (
    <>
      <PageHeader
        title={`${nameList(evaluation.models)} on ${nameList(evaluation.tasks)}`}
        back={{ href: "/evaluations", label: "Evaluations" }}
        badges={ended && <StatusBadge status={status} />}
        description={
          <>
            Started <Time value={createdAt} /> by {evaluation.createdBy}
            {ended &&
              finishedAt &&
              `, and ended ${formatDuration((Date.parse(finishedAt) - Date.parse(createdAt)) / 1000)} later`}
          </>
        }
        actions={<Controls evaluation={evaluation} mayDelete={stored.mayDelete} />}
      />
      {!ended && (
        <Card>
          <JobProgressView progress={progress} {...stream} />
        </Card>
      )}
      {status === "incomplete" && (
        <Callout tone="warning" title="Some questions got no reply">
          They are not counted as wrong, and a run that has them is not ranked. The audit gives each one's
          cause.
        </Callout>
      )}
      {withheld.length > 0 && (
        <Callout tone="neutral">
          The scores on {withheld.join(", ")} are close-hold, and not shared with you.
        </Callout>
      )}
      <GroupAverages results={stored.results.filter(({ runId }) => runId === null)} />
      {shownTasks.map((name) => (
        <TaskResults
          key={name}
          runs={runs.filter((run) => run.task.name === name)}
          details={stored.runs.filter((run) => run.task.name === name && run.summary)}
        />
      ))}
    </>
  );
}
