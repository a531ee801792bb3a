import { sql } from "drizzle-orm";
import { z } from "zod";
import { db } from "@/db/client";
import { inKeyOrder } from "@/db/key-order";
import { storable } from "@/db/rows";
import { Refusal } from "@/lib/core/errors";
import { readAnswers } from "@/lib/features/answers";
import { runId } from "@/lib/features/answers/schemas";
import { revealQuestions } from "@/lib/features/datasets";
import { describeRun } from "@/lib/features/evaluations";
import { runBrief } from "@/lib/features/evaluations/schemas";
import { operation } from "@/lib/platform/operation";
import { findSide } from "./find-side";
import { obstacleTo } from "./pair-runs";
import { answerPair, DIRECTIONS } from "./schemas";

export const changedQuestions = operation("answers:view")
  .route({
    method: "GET",
    path: "/comparison/questions",
    summary: "List the questions that a second run gained or lost against a first, with both answers",
  })
  .input(
    z.object({
      first: runId,
      second: runId,
      change: z.enum(DIRECTIONS),
      subject: z.string().max(500).optional(),
      after: z.int().min(-1).max(2_147_483_647).default(-1),
      limit: z.int().min(1).max(200).default(20),
    }),
  )
  .output(
    z.object({ first: runBrief, second: runBrief, pairs: z.array(answerPair), next: z.int().nullable() }),
  )
  .handler(async ({ input, context: { actor } }) => {
    const [first] = await findSide(actor, String(input.first));
    const [second] = await findSide(actor, String(input.second));
    const obstacle = obstacleTo({ first, second });
    if (obstacle) throw new Refusal("invalid", obstacle);
    await revealQuestions(actor, first.dataset, "view", {
      through: "comparison",
      runs: [input.first, input.second],
    });

    const [right, other] = input.change === "gained" ? [second, first] : [first, second];
    const ofSubject = sql`and exists (
      select from questions q where q.prompt_set_id = ${first.promptSet.id} and q.position = a.position
        and q.variant = 0 and q.subject = ${storable(input.subject ?? "")})`;
    const changed = await inKeyOrder(db(), (tx) =>
      tx.execute<{ position: number }>(sql`
        select a.position from answers a
        join answers b on b.run_id = ${other.run.id} and b.position = a.position and b.variant = 0
        where a.run_id = ${right.run.id} and a.variant = 0 and a.position > ${input.after}
          and a.state = 'correct' and b.state <> 'correct' ${input.subject ? ofSubject : sql``}
        order by a.position limit ${input.limit + 1}`),
    );
    const positions = changed.slice(0, input.limit).map(({ position }) => position);
    const page = { positions, limit: input.limit };
    const [before, after] = await Promise.all([readAnswers(first, page), readAnswers(second, page)]);
    return {
      first: describeRun(first),
      second: describeRun(second),
      pairs: before.flatMap((answer, place) => (after[place] ? { first: answer, second: after[place] } : [])),
      next: changed.length > input.limit ? (positions.at(-1) ?? null) : null,
    };
  });
