"use client";

import Link from "next/link";
import { deleteVersion } from "@/app/(portal)/datasets/actions";
import { ConfirmButton } from "@/components/ui/confirm-button";
import { type Column, DataTable } from "@/components/ui/data-table";
import { Time } from "@/components/ui/time";
import { type DatasetDetail, describeSplits } from "@/lib/features/datasets/schemas";

export function VersionTable({
  dataset: { id, version: newest, versions, may },
}: {
  dataset: DatasetDetail;
}) {
  const columns: Column<DatasetDetail["versions"][number]>[] = [
    {
      id: "version",
      header: "Version",
      className: "text-nowrap",
      cell: ({ number }) =>
        may.questions ? (
          <Link
            className="link"
            prefetch={false}
            href={`/datasets/${id}/rows?version=${number}`}
          >{`Version ${number}`}</Link>
        ) : (
          `Version ${number}`
        ),
    },
    { id: "rows", header: "Rows", cell: ({ splits }) => describeSplits(splits) },
    { id: "from", header: "From", className: "wrap-anywhere", cell: ({ origin }) => origin ?? "–" },
    { id: "hash", header: "SHA-256", cell: ({ hash }) => <code title={hash}>{hash.slice(0, 12)}</code> },
    { id: "added", header: "Added", cell: ({ createdAt }) => <Time value={createdAt} /> },
  ];
  if (may.manage && versions.some(({ number }) => number !== newest)) {
    columns.push({
      id: "actions",
      header: "Actions",
      cell: ({ number }) =>
        number !== newest && (
          <ConfirmButton
            size="sm"
            title={`Delete version ${number}?`}
            description="Its rows go for good. A version that results depend on cannot be deleted."
            confirmLabel="Delete the version"
            action={() => deleteVersion({ id, version: number })}
          >
            Delete<span className="sr-only"> version {number}</span>
          </ConfirmButton>
        ),
    });
  }
  return (
    <DataTable label="Versions" columns={columns} rows={versions} rowKey={({ number }) => String(number)} />
  );
}
