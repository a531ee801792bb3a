import Link from "next/link";
import { useState } from "react";
import { Score } from "@/components/scores/score";
import { nameWithBook } from "@/components/scores/set-up";
import { type Column, DataTable } from "@/components/ui/data-table";
import { Tabs } from "@/components/ui/tabs";
import { formatScore, metricLabel } from "@/lib/core/scoring/display";
import type { RunSummary } from "@/lib/core/scoring/summary";
import { figure } from "@/lib/core/text/numbers";
import type { RunDetail } from "@/lib/features/evaluations/schemas";

type Slice = RunSummary["subjects"][number];

interface SliceTableProps {
  heading: string;
  runs: RunDetail[];
  slicesOf: (summary: RunSummary) => Slice[];
  /** Whether the audit can be filtered to one slice. */
  linked?: boolean;
}

function SliceTable({ heading, runs, slicesOf, linked }: SliceTableProps) {
  const byRun = runs.map((run) => ({
    run,
    slices: new Map((run.summary ? slicesOf(run.summary) : []).map((slice) => [slice.name, slice])),
  }));
  const names = [...new Set(byRun.flatMap(({ slices }) => [...slices.keys()]))];
  const rows = names.map((name) => ({
    name,
    n: Math.max(...byRun.map(({ slices }) => slices.get(name)?.n ?? 0)),
  }));
  const columns: Column<(typeof rows)[number]>[] = [
    {
      id: "name",
      header: heading,
      className: "py-1.5",
      cell: ({ name }) => name.replaceAll("_", " "),
      sortValue: ({ name }) => name,
    },
    {
      id: "n",
      header: "Questions",
      align: "right",
      className: "py-1.5 text-muted",
      cell: ({ n }) => figure(n),
      sortValue: ({ n }) => n,
    },
    ...byRun.map(({ run, slices }) => ({
      id: String(run.id),
      header: nameWithBook(run.model.name, run.retrieval),
      align: "right" as const,
      className: "py-1.5",
      sortValue: ({ name }: { name: string }) => slices.get(name)?.value,
      cell({ name }: { name: string }) {
        const slice = slices.get(name);
        const text = slice && run.score ? formatScore(run.score.metric, slice.value) : "–";
        if (!linked || !run.mayAudit) return text;
        return (
          <Link
            href={`/runs/${run.id}?${new URLSearchParams({ subject: name })}`}
            prefetch={false}
            className="link"
          >
            {text}
          </Link>
        );
      },
    })),
  ];
  return (
    <DataTable label={`Scores by ${heading}`} columns={columns} rows={rows} rowKey={({ name }) => name} />
  );
}

function MetricTable({ runs, metrics }: { runs: RunDetail[]; metrics: string[] }) {
  const columns = metrics.map((metric): Column<RunDetail> => {
    const scoreOf = (run: RunDetail) => run.summary?.metrics.find((result) => result.metric === metric);
    return {
      id: `metric:${metric}`,
      header: metricLabel(metric),
      align: "right",
      sortValue: (run) => scoreOf(run)?.value,
      cell(run) {
        const score = scoreOf(run);
        return score ? <Score metric={metric} score={score} /> : "–";
      },
    };
  });
  return (
    <DataTable
      label="All metrics"
      columns={[
        { id: "model", header: "Model", cell: (run) => nameWithBook(run.model.name, run.retrieval) },
        ...columns,
      ]}
      rows={runs}
      rowKey={({ id }) => String(id)}
    />
  );
}

/** The scores by subject, by each tag, and in the task's other metrics. */
export function Breakdowns({ runs }: { runs: RunDetail[] }) {
  const [open, setOpen] = useState(false);
  const summaries = runs.flatMap((run) => run.summary ?? []);
  const tags = new Set(summaries.flatMap((summary) => summary.tags.map(({ tag }) => tag)));
  const metrics = [...new Set(summaries.flatMap((summary) => summary.metrics.map(({ metric }) => metric)))];
  const tabs = [
    summaries.some(({ subjects }) => subjects.length > 0) && {
      label: "By subject",
      content: <SliceTable heading="Subject" runs={runs} slicesOf={({ subjects }) => subjects} linked />,
    },
    ...[...tags].map((tag) => ({
      label: `By ${tag}`,
      content: (
        <SliceTable
          heading={tag}
          runs={runs}
          slicesOf={(summary) => summary.tags.filter((slice) => slice.tag === tag)}
        />
      ),
    })),
    metrics.length > 1 && {
      label: "In every metric",
      content: <MetricTable runs={runs} metrics={metrics} />,
    },
  ].filter((tab) => tab !== false);
  if (tabs.length === 0) return null;
  return (
    <details className="border-t" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary className="px-5 py-3 font-medium text-brand">
        Scores {new Intl.ListFormat("en").format(tabs.map(({ label }) => label.toLowerCase()))}
      </summary>
      {open && (
        <div className="pb-3 [&_[role=tablist]]:px-5">
          {tabs.length > 1 ? <Tabs tabs={tabs} /> : tabs[0]?.content}
        </div>
      )}
    </details>
  );
}
