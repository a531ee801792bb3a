"use client";

import { ProgressBar } from "@tremor/react";
import Link from "next/link";
import { useRouter } from "next/navigation";
import { Score } from "@/components/scores/score";
import { VerdictBadges } from "@/components/scores/verdicts";
import { type Column, DataTable } from "@/components/ui/data-table";
import { StatusBadge } from "@/components/ui/status-badge";
import { Time } from "@/components/ui/time";
import { useJobEvents } from "@/components/ui/use-job-events";
import { describeProgress, isLive, type JobProgress } from "@/lib/core/jobs/progress";
import { counted } from "@/lib/core/text/numbers";
import type { EvaluationBrief } from "@/lib/features/evaluations/schemas";
import { nameList } from "./name-list";

/** A browser opens only six connections to a host, and other tabs need some. */
const MOST_STREAMS = 2;

function Progress({ progress }: { progress: JobProgress }) {
  return (
    <div className="ml-auto w-56 space-y-1.5">
      <ProgressBar
        aria-hidden
        value={progress.total ? (100 * progress.done) / progress.total : 0}
        showAnimation
      />
      <p className="text-muted text-xs">{describeProgress({ ...progress, rate: null }) || progress.stage}</p>
    </div>
  );
}

function Outcome({ evaluation: { status, progress, runs } }: { evaluation: EvaluationBrief }) {
  if (isLive(status) || status === "cancelled") return <Progress progress={progress} />;
  if (status === "failed")
    return <p className="ml-auto line-clamp-2 max-w-64 text-muted text-xs">{progress.message}</p>;
  const [only] = runs;
  if (runs.length === 1 && only?.score) {
    return (
      <div className="flex flex-wrap items-center justify-end gap-x-2">
        <VerdictBadges verdicts={only.verdicts} />
        <Score metric={only.score.metric} score={only.score} />
      </div>
    );
  }
  const warned = runs.filter(({ verdicts }) => verdicts.length > 0).length;
  return (
    <>
      {runs.length ? counted(runs.length, "score") : "Close-hold"}
      {warned > 0 && <span className="block text-warn text-xs">{warned} with warnings</span>}
    </>
  );
}

const COLUMNS: Column<EvaluationBrief>[] = [
  {
    id: "evaluation",
    header: "Evaluation",
    cell: ({ id, models, tasks, settings }) => (
      <Link href={`/evaluations/${id}`} prefetch={false} className="group wrap-anywhere block min-w-44">
        <span className="block font-medium text-brand group-hover:underline">{nameList(models)}</span>
        <span className="text-muted text-xs">
          on {nameList(tasks)}
          {settings.limit && ` · up to ${counted(settings.limit, "question")}`}
          {settings.corpus && ` · also with passages from ${settings.corpus}`}
        </span>
      </Link>
    ),
  },
  {
    id: "started",
    header: "Started",
    cell: ({ createdAt, createdBy }) => (
      <>
        <Time value={createdAt} />
        <span className="block text-muted text-xs">{createdBy}</span>
      </>
    ),
  },
  { id: "status", header: "Status", cell: ({ status }) => <StatusBadge status={status} /> },
  {
    id: "result",
    header: "Result",
    align: "right",
    cell: (evaluation) => <Outcome evaluation={evaluation} />,
  },
];

export function EvaluationsTable({ evaluations }: { evaluations: EvaluationBrief[] }) {
  const router = useRouter();
  const follow = (evaluation?: EvaluationBrief) =>
    evaluation ? `/api/v1/evaluations/${evaluation.id}/events` : null;
  // The oldest end first, and each end reads the whole list again.
  const [first, second] = evaluations.filter(({ status }) => isLive(status)).slice(-MOST_STREAMS);
  const events = [
    useJobEvents<EvaluationBrief>(follow(first), () => router.refresh()).event,
    useJobEvents<EvaluationBrief>(follow(second), () => router.refresh()).event,
  ];
  return (
    <DataTable
      label="Evaluations"
      columns={COLUMNS}
      rows={evaluations.map(
        (evaluation) => events.find((event) => event?.id === evaluation.id) ?? evaluation,
      )}
      rowKey={({ id }) => id}
    />
  );
}
