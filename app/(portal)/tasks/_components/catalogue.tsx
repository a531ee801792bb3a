"use client";

import Link from "next/link";
import { useMemo } from "react";
import { CloseHoldBadge } from "@/components/scores/close-hold-badge";
import { GeneratedBadge } from "@/components/scores/generated-badge";
import { Badge } from "@/components/ui/badge";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { type Column, DataTable } from "@/components/ui/data-table";
import type { TaskSummary } from "@/lib/features/tasks/schemas";
import { DataBadge, DownloadNow } from "./data-state";
import { evaluateHref, supplyHref, taskHref } from "./links";

function NextStep({ task, manages }: { task: TaskSummary; manages: boolean }) {
  const link = { variant: "ghost", size: "sm" } as const;
  return (
    <div className="flex items-center justify-end gap-1">
      {manages && task.data === "hub" && <DownloadNow name={task.name} variant="ghost" />}
      {manages && task.data === "missing" && task.wanted && (
        <ButtonLink {...link} href={supplyHref(task.wanted)}>
          Supply the data
        </ButtonLink>
      )}
      {task.mayRun && task.data !== "missing" && (
        <ButtonLink {...link} href={evaluateHref(task.name)}>
          Evaluate
        </ButtonLink>
      )}
    </div>
  );
}

const COLUMNS: Column<TaskSummary>[] = [
  {
    id: "name",
    header: "Task",
    className: "min-w-56",
    cell: ({ name, title, summary, kind, members, closeHold, generated }) => (
      <>
        <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
          <Link className="link wrap-anywhere font-medium" href={taskHref(name)} prefetch={false}>
            {title ?? name}
          </Link>
          {title && <span className="wrap-anywhere font-mono text-muted text-xs">{name}</span>}
          {kind === "group" && <Badge>Group of {members.length}</Badge>}
          {closeHold && <CloseHoldBadge />}
          {generated && <GeneratedBadge />}
        </div>
        {summary && (
          <p className="wrap-anywhere mt-0.5 line-clamp-2 max-w-xl text-muted text-xs">{summary}</p>
        )}
      </>
    ),
  },
  {
    id: "rows",
    header: "Rows",
    align: "right",
    cell: ({ rows }) => rows?.toLocaleString("en-US") ?? "–",
  },
  { id: "data", header: "Data", cell: (task) => <DataBadge task={task} /> },
];

export function Catalogue({ tasks, manages }: { tasks: TaskSummary[]; manages: boolean }) {
  const columns = useMemo<Column<TaskSummary>[]>(
    () => [
      ...COLUMNS,
      {
        id: "next",
        header: <span className="sr-only">Next step</span>,
        cell: (task) => <NextStep task={task} manages={manages} />,
      },
    ],
    [manages],
  );
  const sections = [
    { title: "Added at this site", rows: tasks.filter(({ shipped }) => !shipped) },
    { title: "Shipped with MilBench", rows: tasks.filter(({ shipped }) => shipped) },
  ].filter(({ rows }) => rows.length > 0);
  return sections.map(({ title, rows }) => (
    <Card key={title} title={title} flush>
      <DataTable label={title} columns={columns} rows={rows} rowKey={({ name }) => name} />
    </Card>
  ));
}
