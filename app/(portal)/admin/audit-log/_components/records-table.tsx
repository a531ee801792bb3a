"use client";

import { SearchX } from "lucide-react";
import { Badge } from "@/components/ui/badge";
import { type Column, DataTable } from "@/components/ui/data-table";
import { EmptyState } from "@/components/ui/empty-state";
import type { AuditRecord } from "@/lib/features/audit-log/schemas";

const SHORT_DETAILS = 200;

function textOf(value: unknown): string {
  if (Array.isArray(value)) return value.map(textOf).join(", ") || "none";
  return typeof value === "string" ? value : JSON.stringify(value);
}

function Details({ details }: Pick<AuditRecord, "details">) {
  const text = Object.entries(details)
    .map(([name, value]) => `${name}: ${textOf(value)}`)
    .join(" · ");
  if (text.length <= SHORT_DETAILS) return text;
  return (
    <details>
      <summary className="cursor-pointer">{Object.keys(details).join(", ")}</summary>
      {text}
    </details>
  );
}

const COLUMNS: Column<AuditRecord>[] = [
  {
    id: "at",
    header: "Time (UTC)",
    className: "min-w-32 tabular-nums xl:whitespace-nowrap!",
    cell: ({ at }) => at.slice(0, 19).replace("T", " "),
  },
  {
    id: "actor",
    header: "Who",
    className: "wrap-anywhere min-w-40 xl:min-w-48",
    cell: ({ actor, address }) => (
      <>
        <span className="text-strong">{actor}</span>
        <span className="block text-muted text-xs">{address}</span>
      </>
    ),
  },
  {
    id: "action",
    header: "Action and object",
    className: "wrap-anywhere min-w-44 xl:min-w-56",
    cell: ({ action, objectName, objectId }) => (
      <>
        <span className="font-mono text-[13px] text-strong">{action}</span>
        <span className="block text-muted text-xs">{objectName ?? objectId}</span>
      </>
    ),
  },
  {
    id: "outcome",
    header: "Outcome",
    cell: ({ outcome }) => (outcome === "done" ? "Done" : <Badge tone="danger">Refused</Badge>),
  },
  {
    id: "details",
    header: "Details",
    className: "wrap-anywhere w-1/3 min-w-40 text-muted text-xs",
    cell: ({ details }) => <Details details={details} />,
  },
];

export function RecordsTable({ records }: { records: AuditRecord[] }) {
  const empty = (
    <EmptyState icon={<SearchX />} title="No record matches">
      Try fewer words or a wider range of days.
    </EmptyState>
  );
  return (
    <DataTable
      label="Audit log"
      columns={COLUMNS}
      rows={records}
      rowKey={(record) => String(record.id)}
      empty={empty}
    />
  );
}
