import { ChartSpline, Cpu, Plus } from "lucide-react";
import Link from "next/link";
import { Button, ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { List } from "@/components/ui/list";
import { PageHeader } from "@/components/ui/page-header";
import { PlainTable } from "@/components/ui/plain-table";
import { Time } from "@/components/ui/time";
import { describeProgress, isLive } from "@/lib/core/jobs/progress";
import { type ListPageProps, readAddress } from "@/lib/core/listing";
import { JOB_SORTS, type TrainingSummary } from "@/lib/features/training/schemas";
import { api } from "@/lib/web/api";
import { TRAINING } from "./_components/links";
import { StateBadge } from "./_components/state-badge";

export const metadata = { title: "Fine-tuning" };

function cellsOf({ id, name, state, progress, base, cluster, createdBy, createdAt }: TrainingSummary) {
  return [
    <span key="name" className="flex items-center gap-3">
      <input
        type="checkbox"
        name="job"
        value={id}
        aria-label={`Overlay ${name}`}
        className="size-4 shrink-0"
      />
      <Link className="link wrap-anywhere py-0.5" href={`${TRAINING}/${id}`} prefetch={false}>
        {name}
      </Link>
    </span>,
    <span key="state" className="flex flex-wrap items-center gap-x-2">
      <StateBadge state={state} />
      {isLive(progress.status) && <span className="text-muted text-xs">{describeProgress(progress)}</span>}
    </span>,
    <span key="base" className="wrap-anywhere" title={base}>
      {base.startsWith("/") ? base.replace(/^.*\//, "") : base}
    </span>,
    cluster.name,
    <span key="by" className="wrap-anywhere">
      {createdBy}
    </span>,
    <Time key="started" value={createdAt} />,
  ];
}

export default async function TrainingPage({ searchParams }: ListPageProps) {
  const query = readAddress(await searchParams, JOB_SORTS);
  const { jobs, total } = await api.training.list(query);
  const newJob = (
    <ButtonLink href={`${TRAINING}/new`} icon={<Plus />}>
      New job
    </ButtonLink>
  );
  const none = total === 0 && !query.search;
  return (
    <>
      <PageHeader
        title="Fine-tuning"
        description="Train a model on a Slurm cluster, and get it back on a board with a report against its parent."
        actions={!none && newJob}
      />
      <List
        list={{ ...query, sorts: JOB_SORTS, total }}
        of="jobs"
        empty={
          <EmptyState icon={<Cpu />} title="No training jobs yet" action={newJob}>
            You need a training set, and a cluster that an administrator has registered.
          </EmptyState>
        }
      >
        <form id="overlay" action={`${TRAINING}/overlay`}>
          <Card flush>
            <PlainTable
              text
              label="Training jobs"
              head={["Name", "State", "Base model", "Cluster", "By", "Started"]}
              rows={jobs.map((job) => ({ key: job.id, cells: cellsOf(job) }))}
            />
          </Card>
        </form>
        <Button type="submit" form="overlay" variant="secondary" icon={<ChartSpline />}>
          Overlay the ticked jobs
        </Button>
      </List>
    </>
  );
}
