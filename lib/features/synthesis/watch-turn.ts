import { and, eq, inArray, ne } from "drizzle-orm";
import { db } from "@/db/client";
import { corpusDocuments } from "@/db/schema/corpus";
import { jobBatches, jobs } from "@/db/schema/jobs";
import { type Chunk, usableDocument } from "@/lib/features/corpus";
import { queueResource, readModel } from "@/lib/features/models";
import type { Synthesis } from "./find-synthesis";

/** Servers idle while a turn's last pairs finish, so it ends early only for a job that waits for them. */
const SHORTEST_TURN_MS = 30_000;
const LONGEST_TURN_MS = 10 * 60_000;
const LOOK_EVERY_MS = 500;

/** Keeps up, during a turn, with documents that are held back and with other jobs that want the servers. */
export async function watchTurn({ id, corpusId, generator, judge }: Synthesis) {
  const began = performance.now();
  const models = [generator, judge].flatMap((model) => model ?? []);
  const resources = await Promise.all(models.map(async (model) => queueResource(await readModel(model.id))));
  let usable = new Set<number>();
  let over = false;

  async function isWanted(): Promise<boolean> {
    const live = and(ne(jobs.id, id), inArray(jobs.status, ["queued", "running"]));
    const others = await db()
      .select({ id: jobs.id })
      .from(jobs)
      .innerJoin(jobBatches, eq(jobBatches.jobId, jobs.id))
      .where(and(live, eq(jobBatches.finished, false), inArray(jobBatches.resource, resources)));
    return others.length > 0;
  }

  async function look() {
    const documents = await db()
      .select({ id: corpusDocuments.id })
      .from(corpusDocuments)
      .where(and(eq(corpusDocuments.corpusId, corpusId), usableDocument));
    usable = new Set(documents.map((document) => document.id));
    const elapsed = performance.now() - began;
    over ||= elapsed > LONGEST_TURN_MS || (elapsed > SHORTEST_TURN_MS && (await isWanted()));
  }

  await look();
  // If the database is away, the next write says so.
  const timer = setInterval(() => look().catch(() => {}), LOOK_EVERY_MS);
  return {
    isUsable: (chunk: Chunk) => usable.has(chunk.documentId),
    isOver: () => over,
    close: () => clearInterval(timer),
  };
}
