import { ChartSpline, Cpu, Plus } from "lucide-react";
import Link from "next/link";
import { Button, ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { PageHeader } from "@/components/ui/page-header";
import { Pager } from "@/components/ui/pager";
import { PlainTable } from "@/components/ui/plain-table";
import { Time } from "@/components/ui/time";
import { describeProgress, isLive } from "@/lib/core/jobs/progress";
import { jobsQuery, PAGE_SIZE, type TrainingSummary } from "@/lib/features/training/schemas";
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

export default async function TrainingPage({ searchParams }: { searchParams: Promise<object> }) {
  const query = jobsQuery.parse(await searchParams);
  const { search = "", sort, page } = query;
  const { jobs, total } = await api.training.list(query);
  const hrefOf = (changes: Record<string, string>) =>
    `${TRAINING}?${new URLSearchParams({ search, sort, ...changes })}`;
  const sorter = (label: string, by: typeof sort) => (
    <Link
      href={hrefOf({ sort: by })}
      prefetch={false}
      aria-current={by === sort}
      className="-my-1 inline-block py-1 underline decoration-dotted underline-offset-4 aria-[current=true]:text-strong"
    >
      {label}
    </Link>
  );
  const newJob = (
    <ButtonLink href={`${TRAINING}/new`} icon={<Plus />}>
      New job
    </ButtonLink>
  );
  const none = total === 0 && !search;
  return (
    <>
      <PageHeader
        title="Fine-tuning"
        description="Train a model on a Slurm cluster, and get it back on a board with a report against its parent."
        actions={!none && newJob}
      />
      {none ? (
        <Card flush>
          <EmptyState icon={<Cpu />} title="No training jobs yet" action={newJob}>
            You need a training set, and a cluster that an administrator has registered.
          </EmptyState>
        </Card>
      ) : (
        <>
          <div className="flex flex-wrap justify-between gap-3">
            <form>
              <input
                type="search"
                name="search"
                aria-label="Search jobs"
                placeholder="Search"
                maxLength={200}
                defaultValue={search}
                className="control"
              />
            </form>
            <Button type="submit" form="overlay" variant="secondary" icon={<ChartSpline />}>
              Overlay the ticked jobs
            </Button>
          </div>
          <form id="overlay" action={`${TRAINING}/overlay`}>
            <Card flush>
              <PlainTable
                text
                label="Training jobs"
                head={[
                  sorter("Name", "name"),
                  "State",
                  "Base model",
                  "Cluster",
                  "By",
                  sorter("Started", "createdAt"),
                ]}
                rows={jobs.map((job) => ({ key: job.id, cells: cellsOf(job) }))}
              />
            </Card>
          </form>
          <Pager
            previous={page > 1 ? hrefOf({ page: `${page - 1}` }) : null}
            next={page * PAGE_SIZE < total ? hrefOf({ page: `${page + 1}` }) : null}
          >
            {total === 1 ? "1 job" : `${total.toLocaleString("en-US")} jobs`}
          </Pager>
        </>
      )}
    </>
  );
}
