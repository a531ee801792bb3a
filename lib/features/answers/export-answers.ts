import { z } from "zod";
import { revealQuestions, whileRightHolds } from "@/lib/features/datasets";
import { type FoundRun, findRun } from "@/lib/features/evaluations";
import { operation } from "@/lib/platform/operation";
import { Download, download } from "@/lib/platform/transfer";
import { readAnswers } from "./read-answers";
import { type AuditedAnswer, runId } from "./schemas";

const PAGE_SIZE = 1000;

function sampleOf({ task, model }: FoundRun, audited: AuditedAnswer) {
  const { index, variant, subject, prompt, continuations, answer, targets, state, top, reply } = audited;
  return {
    task: task.definition.name,
    model: model.name,
    ...{ index, variant, subject, prompt, answer },
    target: targets.length === 1 ? targets[0] : targets,
    state,
    top: top.map(({ token, logprob }) => ({ token, logprob })),
    passages: audited.passages ?? undefined,
    continuations: continuations ?? undefined,
    reply: reply?.method === "top5" ? undefined : (reply ?? undefined),
    metrics: audited.metrics,
    shots: audited.shotsUsed,
    problem: audited.problem ?? undefined,
  };
}

async function* sampleLines(found: FoundRun): AsyncGenerator<string> {
  for (let after: string | undefined; ; ) {
    const page = await readAnswers(found, { after, limit: PAGE_SIZE });
    if (page.length === 0) return;
    yield page.map((audited) => `${JSON.stringify(sampleOf(found, audited))}\n`).join("");
    after = page.at(-1)?.key;
  }
}

export const exportAnswers = operation("answers:view")
  .route({
    method: "GET",
    path: "/runs/{id}/export",
    summary: "Download a run's prompts and answers as JSON Lines",
  })
  .input(z.object({ id: runId }))
  .output(download)
  .handler(async ({ input: { id }, context: { actor } }) => {
    const found = await findRun(actor, id);
    await revealQuestions(actor, found.dataset, "export", { through: "answers", run: id });
    const lines = whileRightHolds(actor, found.dataset, "export", sampleLines(found));
    return new Download({ name: `run-${id}.jsonl`, type: "application/jsonl" }, lines);
  });
