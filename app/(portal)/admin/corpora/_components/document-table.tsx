"use client";

import Link from "next/link";
import { useState } from "react";
import { Badge } from "@/components/ui/badge";
import { PlainTable } from "@/components/ui/plain-table";
import { figure } from "@/lib/core/text/numbers";
import { citation, type DocumentSummary, pageRanges } from "@/lib/features/corpus/schemas";
import { Decisions } from "./decisions";
import { STATUS_LOOKS } from "./wording";

export function DocumentTable({ corpusId, documents }: { corpusId: string; documents: DocumentSummary[] }) {
  const [ticked, setTicked] = useState<number[]>([]);
  const chosen = documents.filter(({ id }) => ticked.includes(id));
  const tick = (label: string, ids: number[]) => (
    <input
      key="tick"
      type="checkbox"
      aria-label={label}
      className="size-4 align-middle accent-brand"
      checked={ids.every((id) => ticked.includes(id))}
      onChange={({ target }) =>
        setTicked([...ticked.filter((id) => !ids.includes(id)), ...(target.checked ? ids : [])])
      }
    />
  );
  const rows = documents.map((document) => {
    const { id, file, date, pages, emptyPages, tokens, status, reason } = document;
    const { label, tone } = STATUS_LOOKS[status];
    return {
      key: String(id),
      cells: [
        tick(`Tick ${file}`, [id]),
        <div key="name" className="wrap-anywhere min-w-48">
          <Link
            prefetch={false}
            href={`/admin/corpora/${corpusId}/documents/${id}`}
            className="font-medium text-brand hover:underline"
          >
            {citation(document)}
          </Link>
          {citation(document) !== file && <div className="text-muted text-xs">{file}</div>}
        </div>,
        <span key="date" className="whitespace-nowrap">
          {date}
        </span>,
        <div key="pages">
          {pages}
          {emptyPages.length > 0 && (
            <div className="max-w-40 truncate text-muted text-xs">
              No text on {emptyPages.length > 1 ? "pages" : "page"} {pageRanges(emptyPages)}
            </div>
          )}
        </div>,
        tokens > 0 && figure(tokens),
        <div key="status" className="max-w-sm">
          <Badge tone={tone}>{label}</Badge>{" "}
          {document.reserved && <Badge tone="info">Reserved for evaluation</Badge>}
          {reason && <div className="wrap-anywhere mt-1 text-muted text-xs">{reason}</div>}
        </div>,
      ],
    };
  });
  return (
    <>
      <PlainTable
        text
        label="Documents"
        head={[
          tick(
            "Tick all",
            documents.map(({ id }) => id),
          ),
          "Document",
          "Date",
          "Pages",
          "Tokens",
          "Status",
        ]}
        rows={rows}
      />
      {chosen.length > 0 && (
        <div className="sticky bottom-0 flex flex-wrap items-center gap-2 rounded-b-xl border-t bg-surface px-5 py-3">
          <span className="grow font-medium text-strong">{chosen.length} ticked</span>
          <Decisions corpusId={corpusId} documents={chosen} onSuccess={() => setTicked([])} />
        </div>
      )}
    </>
  );
}
