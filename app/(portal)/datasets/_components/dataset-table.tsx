"use client";

import Link from "next/link";
import { type Column, DataTable } from "@/components/ui/data-table";
import { Time } from "@/components/ui/time";
import { DATASET_RIGHTS, type DatasetSummary, describeSplits } from "@/lib/features/datasets/schemas";
import { Marking } from "./marking";

function rightsOf({ may }: DatasetSummary): string {
  return may.manage ? "All" : DATASET_RIGHTS.filter((right) => may[right]).join(", ") || "None";
}

const COLUMNS: Column<DatasetSummary>[] = [
  {
    id: "name",
    header: "Dataset",
    className: "min-w-48",
    cell: ({ id, name, isBank, version }) => (
      <>
        <Link className="link wrap-anywhere font-medium" href={`/datasets/${id}`}>
          {name}
        </Link>
        <p className="mt-0.5 text-muted text-xs">{`${isBank ? "Question bank, version" : "Version"} ${version}`}</p>
      </>
    ),
  },
  { id: "marking", header: "Marking", cell: ({ closeHold }) => <Marking closeHold={closeHold} /> },
  {
    id: "rows",
    header: "Rows",
    cell: ({ splits }) => describeSplits(splits),
  },
  {
    id: "owner",
    header: "Owner",
    cell: ({ owner }) => owner ?? "All evaluators",
  },
  { id: "rights", header: "Your rights", className: "first-letter:uppercase", cell: rightsOf },
  {
    id: "updated",
    header: "Updated",
    cell: ({ updatedAt }) => <Time value={updatedAt} />,
  },
];

export function DatasetTable({ datasets }: { datasets: DatasetSummary[] }) {
  return <DataTable label="Datasets" columns={COLUMNS} rows={datasets} rowKey={({ id }) => id} />;
}
