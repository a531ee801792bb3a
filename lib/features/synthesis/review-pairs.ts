import { and, eq, gt } from "drizzle-orm";
import { z } from "zod";
import { db } from "@/db/client";
import { inKeyOrder } from "@/db/key-order";
import { storable } from "@/db/rows";
import { syntheticPairs as pairs } from "@/db/schema/synthesis";
import { Refusal } from "@/lib/core/errors";
import { count, type PairState, REVIEWABLE_STATES } from "@/lib/core/synthesis/outcomes";
import { chunksById } from "@/lib/features/corpus";
import { recordAudit } from "@/lib/platform/audit";
import { operation } from "@/lib/platform/operation";
import { Download, download } from "@/lib/platform/transfer";
import { readAcceptedPairs } from "./accepted-pairs";
import { findSynthesis, readSynthesis } from "./find-synthesis";
import { byId, pairFilter, type ReviewedPair, review, reviewedPair } from "./schemas";
import { originOf } from "./source";
import { changeTally } from "./store-pairs";

type Row = typeof pairs.$inferSelect;

async function withSources(rows: Row[]): Promise<ReviewedPair[]> {
  const chunks = new Map(
    (await chunksById(rows.map((row) => row.chunkId))).map((chunk) => [chunk.id, chunk]),
  );
  return rows.map((row) => {
    const chunk = chunks.get(row.chunkId);
    return {
      ...row,
      question: row.editedQuestion ?? row.question,
      answer: row.editedAnswer ?? row.answer,
      source: chunk ? { origin: originOf(chunk), page: chunk.firstPage, text: chunk.text } : null,
    };
  });
}

export const listPairs = operation("training:manage")
  .route({ method: "GET", path: "/syntheses/{id}/pairs", summary: "List pairs beside their sources" })
  .input(pairFilter)
  .output(z.object({ pairs: z.array(reviewedPair), next: z.number().nullable() }))
  .handler(async ({ input: { id, state, category, after = -1, limit } }) => {
    const found = await readSynthesis(id);
    if (category && !found.tally[category]) return { pairs: [], next: null };
    const wanted = and(
      eq(pairs.synthesisId, found.id),
      gt(pairs.id, after),
      state && eq(pairs.state, state),
      category && eq(pairs.category, category),
    );
    const rows = await inKeyOrder(db(), (tx) =>
      tx
        .select()
        .from(pairs)
        .where(wanted)
        .orderBy(pairs.id)
        .limit(limit + 1),
    );
    const next = rows.length > limit ? (rows[limit - 1]?.id ?? null) : null;
    return { pairs: await withSources(rows.slice(0, limit)), next };
  });

function editOf(wording: string | undefined, earlier: string | null, generated: string | null) {
  if (wording === undefined) return earlier;
  // A browser's form sends every line break as CRLF.
  const edit = storable(wording).replaceAll("\r\n", "\n");
  return edit === generated ? null : edit;
}

export const reviewPair = operation("training:manage")
  .route({ method: "POST", path: "/syntheses/{id}/pairs/{pair}", summary: "Accept, edit or reject a pair" })
  .input(review)
  .output(reviewedPair.pick({ state: true, question: true, answer: true }))
  .handler(async ({ input, context: { actor } }) => {
    const { id, name } = await findSynthesis(actor, input.id);
    const own = and(eq(pairs.synthesisId, id), eq(pairs.id, input.pair));
    const reviewed = await db().transaction((tx) =>
      changeTally(tx, id, async (tally) => {
        const [pair] = await tx.select().from(pairs).where(own);
        if (!pair) return undefined;
        if (!REVIEWABLE_STATES.includes(pair.state)) {
          throw new Refusal("conflict", "Only a pair that passed can be reviewed, and this one did not.");
        }
        const editedQuestion = editOf(input.question, pair.editedQuestion, pair.question);
        const editedAnswer = editOf(input.answer, pair.editedAnswer, pair.answer);
        const accepted = editedQuestion || editedAnswer ? "edited" : "approved";
        const state: PairState = input.decision === "reject" ? "rejected" : accepted;
        await tx.update(pairs).set({ state, editedQuestion, editedAnswer }).where(own);
        count(tally, pair, -1);
        count(tally, { ...pair, state });
        const details = { pair: pair.id, from: pair.state, to: state };
        await recordAudit(tx, actor, { action: "synthesis.review", object: { id, name }, details });
        return { state, question: editedQuestion ?? pair.question, answer: editedAnswer ?? pair.answer };
      }),
    );
    if (!reviewed) throw new Refusal("not_found", `${name} has no pair with this id.`);
    return reviewed;
  });

export const exportPairs = operation("training:manage")
  .route({
    method: "GET",
    path: "/syntheses/{id}/export",
    summary: "Download the accepted pairs as JSON Lines",
  })
  .input(byId)
  .output(download)
  .handler(async ({ input, context: { actor } }) => {
    const { id, name } = await findSynthesis(actor, input.id);
    await recordAudit(db(), actor, { action: "synthesis.export", object: { id, name } });
    async function* lines() {
      for await (const batch of readAcceptedPairs(id))
        yield batch.map((pair) => `${JSON.stringify(pair)}\n`).join("");
    }
    return new Download({ name: `${name}.jsonl`, type: "application/jsonl" }, lines());
  });
