"use client";

import Link from "next/link";
import { Card } from "@/components/ui/card";
import { type Column, DataTable } from "@/components/ui/data-table";
import { Time } from "@/components/ui/time";
import { figure } from "@/lib/core/text/numbers";
import type { TaskDetail } from "@/lib/features/tasks/schemas";

const COLUMNS: Column<TaskDetail["versions"][number]>[] = [
  {
    id: "number",
    header: "Version",
    cell: ({ number }) => (
      <Link className="link" href={`?version=${number}#source`} prefetch={false}>
        Version {number}
      </Link>
    ),
  },
  { id: "made", header: "First evaluated", cell: ({ createdAt }) => <Time value={createdAt} /> },
  { id: "changes", header: "What changed", cell: ({ changes }) => changes.join(", ") || "–" },
  {
    id: "data",
    header: "Data",
    className: "wrap-anywhere",
    cell: ({ dataset }) => `${dataset.name}, version ${dataset.version}`,
  },
  { id: "runs", header: "Runs", align: "right", cell: ({ runs }) => figure(runs) },
];

export function Versions({ versions }: Pick<TaskDetail, "versions">) {
  return (
    <Card
      flush
      title="Versions"
      description="A version is the task with its data as they were when evaluated. It never changes."
    >
      <DataTable
        label="Versions"
        columns={COLUMNS}
        rows={versions}
        rowKey={({ number }) => String(number)}
        empty={<p className="px-5 py-4 text-muted">The first evaluation makes version 1.</p>}
      />
    </Card>
  );
}
