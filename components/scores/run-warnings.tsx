import { TriangleAlert } from "lucide-react";
import { counted } from "@/lib/core/text/numbers";
import type { RunBrief } from "@/lib/features/evaluations/schemas";

/** All that a reader must know before trusting a run's score, in full sentences. */
export function RunWarnings({ run }: { run: RunBrief }) {
  const warnings = [
    run.problem,
    ...run.verdicts.map(({ message }) => message),
    run.shortened > 0 && `${counted(run.shortened, "question")} lost examples to fit the model's context.`,
    run.status === "unfinished" &&
      run.unanswered > 0 &&
      `${counted(run.unanswered, "question")} got no reply so far.`,
  ].filter((warning) => typeof warning === "string");
  return warnings.map((warning) => (
    <p key={warning} className="wrap-anywhere flex gap-2 text-[13px] text-warn">
      <TriangleAlert className="mt-0.5 size-3.5" />
      {warning}
    </p>
  ));
}
