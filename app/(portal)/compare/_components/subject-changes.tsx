"use client";

import { useState } from "react";
import { Button } from "@/components/ui/button";
import { counted } from "@/lib/core/text/numbers";
import type { TaskChange } from "@/lib/features/comparisons/schemas";
import { type ChangeRow, ChangeTable } from "./change-table";

const FEW_SUBJECTS = 12;

interface SubjectChangesProps extends Pick<TaskChange, "subjects" | "metric"> {
  title: string;
  questions: ChangeRow["questions"];
}

/** Of many subjects, those that changed; the rest on request. */
export function SubjectChanges({ title, subjects, metric, questions }: SubjectChangesProps) {
  const [all, setAll] = useState(false);
  const changed = subjects.filter(({ change }) => change !== "unclear");
  const foldable = subjects.length > Math.max(FEW_SUBJECTS, changed.length);
  const shown = foldable && !all ? changed : subjects;
  return (
    <div className="border-t">
      <div className="flex flex-wrap items-center justify-between gap-2 px-5 py-3">
        <h3 className="font-medium">
          {counted(subjects.length, "subject")}, of which {changed.length} changed significantly
        </h3>
        {foldable && (
          <Button variant="secondary" className="print:hidden" onClick={() => setAll(!all)}>
            {all ? "Hide the unclear subjects" : "Show all subjects"}
          </Button>
        )}
      </div>
      {shown.length > 0 && (
        <ChangeTable
          label={`Subjects of ${title}`}
          of="Subject"
          rows={shown.map((one) => ({
            ...one,
            name: one.subject.replaceAll("_", " "),
            metric,
            questions: questions && { ...questions, subject: one.subject },
          }))}
        />
      )}
    </div>
  );
}
