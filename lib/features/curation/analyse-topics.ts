import { and, eq } from "drizzle-orm";
import { db } from "@/db/client";
import { readAhead } from "@/db/read-ahead";
import { only } from "@/db/rows";
import { topicAnalyses } from "@/db/schema/curation";
import { inThread } from "@/lib/adapters/embeddings";
import { drawFromGroups, sizesOf } from "@/lib/core/curation/draw";
import type { Topic } from "@/lib/core/curation/recipe";
import { mapOf } from "@/lib/core/curation/topic-map";
import { numberTopics, OUTLIER, SAMPLE_SIZE } from "@/lib/core/curation/topic-model";
import { countWords, keywordsOf, topicName, type WordCounts } from "@/lib/core/curation/topic-names";
import { countOf, emptyRows, pack } from "@/lib/core/curation/vectors";
import { seededRandom } from "@/lib/core/stats/random";
import type { StepContext } from "@/lib/platform/jobs/job-kind";
import { openEmbedder } from "./embedder";
import { type FoundCuration, keyOf } from "./find-curation";
import { screenRecords } from "./screen-records";
import { textsAt } from "./source-rows";
import { embeddingsAt, readEmbeddings } from "./stored-embeddings";

export type Analysis = typeof topicAnalyses.$inferSelect;

/** A topic is named from the beginnings of this many of its records. */
const NAMING_RECORDS = 2000;
const NAMING_CHARACTERS = 2000;

/** Fits a model to a sample of the rows that are kept, then gives every row a topic. */
async function modelTopics(found: FoundCuration, labelOfRow: Int8Array, context: StepContext) {
  const { signal, report } = context;
  const { seedTopics: keywords, maxTopics, seed } = found.curation.recipe;
  report({ stage: "Finding topics" });
  const kept = labelOfRow.map((label) => Math.min(label, 0));
  const sample = await embeddingsAt(found, drawFromGroups(kept, [SAMPLE_SIZE], seededRandom(seed)));
  const embed = keywords.length > 0 && (await openEmbedder(found, context));
  const seedTopics = pack(
    embed ? await embed(keywords.map((words) => words.join(" "))) : emptyRows(0, sample.width),
  );
  const model = await inThread("fit", { sample, seedTopics, maxTopics, seed }, signal);

  const assigned = new Int8Array(labelOfRow.length);
  let done = 0;
  for await (const records of readAhead(readEmbeddings(found))) {
    assigned.set(await inThread("assign", { model, records }, signal), done);
    done += countOf(records);
    report({ stage: "Sorting records into topics", unit: "records", done, total: assigned.length });
  }
  return { ...numberTopics(assigned, kept), points: mapOf(model.topics) };
}

async function findKeywords(
  found: FoundCuration,
  topicOfRow: Int8Array,
  count: number,
  context: StepContext,
) {
  const { seed, seedTopics } = found.curation.recipe;
  context.report({ stage: "Naming topics" });
  const weights = sizesOf(topicOfRow, count).map((size) => Math.max(1, size / NAMING_RECORDS));
  const counts = weights.map((): WordCounts => new Map());
  const positions = drawFromGroups(
    topicOfRow,
    weights.map(() => NAMING_RECORDS),
    seededRandom(seed),
  );
  for await (const { position, text } of textsAt(found, positions)) {
    context.signal.throwIfAborted();
    const topic = topicOfRow[position] as number;
    countWords(counts[topic] as WordCounts, text.slice(0, NAMING_CHARACTERS), weights[topic] as number);
  }
  return keywordsOf(counts, seedTopics);
}

async function analyse(found: FoundCuration, context: StepContext) {
  const { screening, labelOfRow } = await screenRecords(found, context);
  const { order, topicOfRow, points } = await modelTopics(found, labelOfRow, context);
  const keywords = await findKeywords(found, topicOfRow, order.length, context);
  const across = screening.labels?.length ?? 1;
  const cells = new Int16Array(topicOfRow).map((topic, row) =>
    topic < 0 ? -1 : topic * across + (labelOfRow[row] as number),
  );
  const sizes = sizesOf(cells, order.length * across);
  const firstId = order[0] === OUTLIER ? OUTLIER : 0;
  const topics = keywords.map(
    (words, place): Topic => ({
      id: firstId + place,
      name: topicName(firstId + place, words),
      words,
      records: sizes.slice(place * across, (place + 1) * across),
      point: points[order[place] as number] ?? null,
    }),
  );
  return { breakdown: { ...screening, topics }, cells: Buffer.from(cells.buffer) };
}

/** The stored outcome of these filters and topic settings, worked out first if there is none. */
export async function analysisFor(found: FoundCuration, context: StepContext): Promise<Analysis> {
  const { shown, label, filters, seedTopics, maxTopics, seed } = found.curation.recipe;
  const key = keyOf([shown, label, filters, seedTopics, maxTopics, seed]);
  const setId = found.set.id;
  const stored = () =>
    db()
      .select()
      .from(topicAnalyses)
      .where(and(eq(topicAnalyses.setId, setId), eq(topicAnalyses.key, key)));
  const [known] = await stored();
  if (known) return known;
  await db()
    .insert(topicAnalyses)
    .values({ setId, key, ...(await analyse(found, context)) })
    .onConflictDoNothing();
  return only(await stored());
}
