import { eq } from "drizzle-orm";
import { type Database, db } from "@/db/client";
import { namedBy } from "@/db/rows";
import { corpora } from "@/db/schema/corpus";
import { type Actor, can } from "@/lib/core/access/actor";
import { Refusal } from "@/lib/core/errors";

export type Corpus = typeof corpora.$inferSelect;

/** Trainers see every corpus, and so does whoever may run an evaluation that retrieves from one. */
export async function findCorpus(actor: Actor, nameOrId: string): Promise<Corpus> {
  const [corpus] = await db().select().from(corpora).where(namedBy(corpora, nameOrId));
  if (corpus && (can(actor, "training:manage") || can(actor, "evaluations:run"))) return corpus;
  throw new Refusal("not_found", `There is no corpus named ${nameOrId}.`, { details: { field: "corpus" } });
}

/** Makes other changes to the corpus wait until `tx` ends. */
export async function lockCorpus(tx: Database, id: string): Promise<void> {
  await tx.select({ id: corpora.id }).from(corpora).where(eq(corpora.id, id)).for("no key update");
}
