"use client";

import Link from "next/link";
import { type Column, DataTable } from "@/components/ui/data-table";
import { ModelKindMark } from "@/components/ui/model-kind-mark";
import { familyNames } from "@/lib/core/inference/describe-profile";
import type { ModelSummary } from "@/lib/features/models/schemas";
import { ModelStatus } from "./model-status";

const Aside = ({ children }: { children: string }) => (
  <p className="wrap-anywhere mt-0.5 text-muted text-xs">{children}</p>
);

function hostOf({ hosting, profile }: ModelSummary): string {
  if (hosting === "built-in") return "Built-in runner";
  return !profile || profile.family === "openai" ? "OpenAI-compatible" : familyNames[profile.family];
}

const COLUMNS: Column<ModelSummary>[] = [
  {
    id: "name",
    header: "Model",
    sortValue: ({ name }) => name,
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
    sortValue: ({ kind }) => kind,
    className: "text-nowrap",
    cell: ({ kind }) => <ModelKindMark kind={kind} labelled />,
  },
  {
    id: "host",
    header: "Runs on",
    sortValue: hostOf,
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
    sortValue: ({ profile }) => profile?.contextLength,
    cell: ({ profile }) => profile?.contextLength?.toLocaleString("en-US") ?? "–",
  },
  { id: "cleared", header: "Close-hold", cell: ({ cleared }) => (cleared ? "Cleared" : "Not cleared") },
  { id: "status", header: "Last probe", cell: ({ status }) => <ModelStatus status={status} /> },
];

export function ModelTable({ label, models }: { label: string; models: ModelSummary[] }) {
  const initialSort = { id: "name", desc: false };
  return <DataTable {...{ label, initialSort }} columns={COLUMNS} rows={models} rowKey={({ id }) => id} />;
}
