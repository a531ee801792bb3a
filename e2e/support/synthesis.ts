import { randomUUID } from "node:crypto";
import { db } from "@/db/client";
import { jobs } from "@/db/schema/jobs";
import { syntheses, syntheticPairs } from "@/db/schema/synthesis";
import { pairId } from "@/lib/core/synthesis/categories";
import { newStreak } from "@/lib/core/synthesis/early-stop";
import { count } from "@/lib/core/synthesis/outcomes";
import { PRESETS } from "@/lib/core/synthesis/presets";

/**
 * Stores a finished set of pairs for a corpus from `addCorpus`, without any model. A pair is
 * `{question, answer}` and any other column, such as `documentId`, `category` or `state`.
 */
export async function addSynthesis(corpus, pairs, name = `pairs-${randomUUID().slice(0, 8)}`) {
  const finished = { kind: "synthesize", input: {}, attended: true, status: "completed" };
  const [{ id }] = await db().insert(jobs).values(finished).returning();
  const rows = pairs.map(({ category = "summarization", ...pair }, position) => ({
    ...{ synthesisId: id, id: pairId(position, category), category, state: "passed", rejections: [] },
    ...{ chunkId: corpus.chunkIds[0], documentId: corpus.documentIds[0], ...pair },
  }));
  const tally = {};
  for (const row of rows) count(tally, row);
  const usage = { calls: 0, promptTokens: 0, replyTokens: 0, seconds: 0 };
  const facts = { recipe: PRESETS.army.recipe, chunkCount: rows.length, streak: newStreak(), tally, usage };
  await db()
    .insert(syntheses)
    .values({ id, name, corpusId: corpus.id, ...facts });
  for (let start = 0; start < rows.length; start += 2000) {
    await db()
      .insert(syntheticPairs)
      .values(rows.slice(start, start + 2000));
  }
  return { id, name };
}
