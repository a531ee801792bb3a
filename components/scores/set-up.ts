import { describeRetrieval, type Retrieval } from "@/lib/core/harness/retrieval";
import { METHOD_LABELS, type Method } from "@/lib/core/scoring/methods";
import { counted, figure } from "@/lib/core/text/numbers";
import type { RunBrief } from "@/lib/features/evaluations/schemas";

interface SetUp {
  method: Method;
  shots: number;
  chat: boolean;
  rotated: boolean;
  retrieval: Retrieval | null;
  judge: string | null;
}

/** Such as "Top-five rule · 5 examples · chat". */
export function describeSetUp({ method, shots, chat, rotated, retrieval, judge }: SetUp): string {
  return [
    METHOD_LABELS[method],
    counted(shots, "example"),
    chat && "chat",
    rotated && "options rotated",
    retrieval && `with ${describeRetrieval(retrieval)}`,
    judge && `judged by ${judge}`,
  ]
    .filter(Boolean)
    .join(" · ");
}

/** A model's name, marked where it had passages to read. */
export const nameWithBook = (model: string, withPassages: unknown) =>
  withPassages ? `${model} with passages` : model;

export function describeRun(run: RunBrief): string {
  const sample = run.sampleSize === null ? "all questions" : `sample of ${figure(run.sampleSize)}`;
  return `${run.task.name}, version ${run.task.version} · ${sample} · ${describeSetUp(run)}`;
}
