import { z } from "zod";
import { holdsDatasetRight, revealQuestions } from "@/lib/features/datasets";
import { describeRun, findEvaluation, findRun, mayDelete } from "@/lib/features/evaluations";
import { runDetail } from "@/lib/features/evaluations/schemas";
import { operation } from "@/lib/platform/operation";
import { readAnswers } from "./read-answers";
import { answerFilter, answerKey, auditedAnswer, runId } from "./schemas";

export const listAnswers = operation("answers:view")
  .route({ method: "GET", path: "/runs/{id}/answers", summary: "Audit a run's questions and answers" })
  .input(
    answerFilter.extend({
      id: runId,
      after: answerKey.optional(),
      before: answerKey.optional(),
      limit: z.int().min(1).max(200).default(20),
    }),
  )
  .output(
    z.object({
      run: runDetail,
      subjects: z.array(z.string()),
      mayExport: z.boolean(),
      mayDelete: z.boolean(),
      answers: z.array(auditedAnswer),
      /** What to pass as `after` and as `before` for the next and the previous page. */
      next: answerKey.nullable(),
      previous: answerKey.nullable(),
    }),
  )
  .handler(async ({ input, context: { actor } }) => {
    const found = await findRun(actor, input.id);
    await revealQuestions(actor, found.dataset, "view", { through: "audit", run: input.id });
    const read = await readAnswers(found, { ...input, limit: input.limit + 1 });
    const more = read.length > input.limit;
    const answers = input.before ? read.slice(-input.limit) : read.slice(0, input.limit);
    return {
      run: describeRun(found),
      subjects: found.promptSet.subjects,
      mayExport: await holdsDatasetRight(actor, found.dataset, "export"),
      mayDelete: mayDelete(actor, await findEvaluation(actor, found.run.evaluationId)),
      answers,
      next: (input.before || more ? answers.at(-1)?.key : null) ?? null,
      previous: ((input.before ? more : input.after) ? answers[0]?.key : null) ?? null,
    };
  });
