import { and, between, eq, inArray, sql } from "drizzle-orm";
import { db } from "@/db/client";
import { syntheticPairs as pairs, syntheses, synthesisOrders } from "@/db/schema/synthesis";
import type { Waiting } from "@/lib/core/runs/prefix-queue";
import { type Category, IDS_PER_CHUNK, pairId } from "@/lib/core/synthesis/categories";
import { ACCEPTED_STATES, acceptedIn } from "@/lib/core/synthesis/outcomes";
import { type Chunk, chunksById } from "@/lib/features/corpus";
import type { Part } from "@/lib/platform/jobs/job-kind";
import type { Synthesis } from "./find-synthesis";
import { targetOf } from "./store-pairs";

/** Categories that stand or fall together: one, or under the paper's rule all of a chunk's. */
export interface Work extends Waiting {
  chunk: Chunk;
  position: number;
  categories: Category[];
}

const PAGE_SIZE = 500;

export async function readOrder(id: string): Promise<number[]> {
  const [order] = await db().select().from(synthesisOrders).where(eq(synthesisOrders.synthesisId, id));
  return order?.chunkIds ?? [];
}

async function storedIds(id: string, from: number, to: number): Promise<Set<number>> {
  const within = between(pairs.id, from * IDS_PER_CHUNK, to * IDS_PER_CHUNK - 1);
  const stored = await db()
    .select({ id: pairs.id })
    .from(pairs)
    .where(and(eq(pairs.synthesisId, id), within));
  return new Set(stored.map((pair) => pair.id));
}

/** How many more pairs may pass. Each part has its own share of the target, so together they never exceed it. */
export async function stillWanted(found: Synthesis, part?: Part): Promise<number> {
  const target = targetOf(found);
  if (target === null) return Number.POSITIVE_INFINITY;
  const wanted = target - acceptedIn(found.tally);
  if (!part) return wanted;
  const { index, count } = part;
  const place = sql<number>`${pairs.id} / ${IDS_PER_CHUNK} % ${count}`;
  const accepted = await db()
    .select({ place: place.as("place"), pairs: sql<number>`count(*)::int` })
    .from(pairs)
    .where(and(eq(pairs.synthesisId, found.id), inArray(pairs.state, ACCEPTED_STATES)))
    .groupBy(sql`place`);
  const share = Math.floor(target / count);
  const beyondShares = accepted.reduce((sum, part) => sum + Math.max(0, part.pairs - share), 0);
  return share - beyondShares - (accepted.find((part) => part.place === index)?.pairs ?? 0);
}

/** What is not stored yet, a page at a time. A chunk's work shares a prefix, and so keeps to one lane. */
export async function* pendingWork(
  { id, recipe, doneThrough }: Synthesis,
  isUsable: (chunk: Chunk) => boolean,
  { index, count }: Pick<Part, "index" | "count"> = { index: 0, count: 1 },
): AsyncGenerator<Work[]> {
  const order = await readOrder(id);
  let allDoneSoFar = true;
  for (let from = doneThrough; from < order.length; from += PAGE_SIZE) {
    const to = from + PAGE_SIZE;
    const ids = order.slice(from, to);
    const [found, stored] = await Promise.all([chunksById(ids), storedIds(id, from, to)]);
    const chunks = new Map(found.filter(isUsable).map((chunk) => [chunk.id, chunk]));
    const page = ids.flatMap((chunkId, place): Work[] => {
      const chunk = chunks.get(chunkId);
      const position = from + place;
      const open = recipe.categories.filter((category) => !stored.has(pairId(position, category)));
      if (!chunk || open.length === 0) return [];
      // Writing a pair costs far more than reading its passage again, so an idle lane always helps out.
      const shared = { chunk, position, prefixId: chunkId, prefixCost: 0, cost: 1 };
      const groups = recipe.dropWholeChunk ? [open] : open.map((category) => [category]);
      return groups.map((categories) => ({ ...shared, categories }));
    });
    allDoneSoFar &&= page.length === 0;
    // The next turn starts here, so a long job does not read its finished chunks again and again.
    if (allDoneSoFar) await db().update(syntheses).set({ doneThrough: to }).where(eq(syntheses.id, id));
    yield page.filter(({ position }) => position % count === index);
  }
}
