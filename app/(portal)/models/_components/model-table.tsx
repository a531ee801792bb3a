"use client";

import Link from "next/link";
import { type Column, DataTable } from "@/components/ui/data-table";
import { ModelKindMark } from "@/components/ui/model-kind-mark";
import type { ModelSummary } from "@/lib/features/models/schemas";
import { hostOf } from "./host-of";
import { ModelStatus } from "./model-status";

const Aside = ({ children }: { children: string }) => (
  <p className="wrap-anywhere mt-0.5 text-muted text-xs">{children}</p>
);

const COLUMNS: Column<ModelSummary>[] = [
  {
    id: "name",
    header: "Model",
    className: "min-w-48",
    cell: ({ id, name, parent, owner }) => (
      <>
        <Link className="link wrap-anywhere font-medium" href={`/models/${id}`}>
          {name}
        </Link>
        {parent && <Aside>{`From ${parent.name}`}</Aside>}
        {owner && <Aside>{`Owned by ${owner.name}`}</Aside>}
      </>
    ),
  },
  {
    id: "kind",
    header: "Kind",
    className: "text-nowrap",
    cell: ({ kind }) => <ModelKindMark kind={kind} labelled />,
  },
  {
    id: "host",
    header: "Runs on",
    cell: (model) => (
      <>
        {hostOf(model)}
        {model.cluster && <Aside>{model.cluster}</Aside>}
        {model.urls[0] && <Aside>{model.urls[1] ? `${model.urls.length} replicas` : model.urls[0]}</Aside>}
      </>
    ),
  },
  {
    id: "context",
    header: "Context",
    align: "right",
    cell: ({ profile }) => profile?.contextLength?.toLocaleString("en-US") ?? "–",
  },
  { id: "cleared", header: "Close-hold", cell: ({ cleared }) => (cleared ? "Cleared" : "Not cleared") },
  { id: "status", header: "Last probe", cell: ({ status }) => <ModelStatus status={status} /> },
];

export function ModelTable({ label, models }: { label: string; models: ModelSummary[] }) {
  return <DataTable label={label} columns={COLUMNS} rows={models} rowKey={({ id }) => id} />;
}
