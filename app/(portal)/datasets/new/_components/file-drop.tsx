"use client";

import { FileUp } from "lucide-react";
import { useHydrated } from "@/components/ui/use-hydrated";

/** The input covers the whole area, so the browser itself takes what is dropped on it. */
export function FileDrop({ files, onChoose }: { files: File[]; onChoose(files: File[]): void }) {
  const names = files.map(({ name }) => name).join(", ");
  return (
    <div
      className={`relative flex items-center justify-center gap-4 rounded-xl border-2 border-control/60 border-dashed bg-surface px-6 hover:border-brand has-focus-visible:border-brand ${names ? "py-4" : "flex-col py-14 text-center"}`}
    >
      <span className="rounded-full bg-brand-soft p-3 text-brand [&>svg]:size-6">
        <FileUp />
      </span>
      <div className="min-w-0 grow">
        <p className="wrap-anywhere font-semibold text-base text-strong">
          {names || "Drop a file here, or choose one"}
        </p>
        <p className="mt-1 whitespace-pre-line text-muted">
          {names
            ? "Drop or choose another to start again."
            : "An exam: a spreadsheet, Word, Aiken, GIFT, Moodle XML or numbered text.\nA dataset: Parquet, Arrow, JSON, JSON Lines, CSV, TSV or XLSX, as one file, several or a zip."}
        </p>
      </div>
      <input
        type="file"
        multiple
        aria-label="Files"
        disabled={!useHydrated()}
        className="absolute inset-0 size-full cursor-pointer opacity-0"
        onChange={({ target }) => {
          if (target.files?.length) onChoose([...target.files]);
          // The same file may be chosen again after it has been corrected.
          target.value = "";
        }}
      />
    </div>
  );
}
