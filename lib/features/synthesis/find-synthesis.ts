import { eq, getTableColumns } from "drizzle-orm";
import { db } from "@/db/client";
import { namedBy } from "@/db/rows";
import { corpora } from "@/db/schema/corpus";
import { jobs } from "@/db/schema/jobs";
import { syntheses } from "@/db/schema/synthesis";
import { type Actor, can } from "@/lib/core/access/actor";
import { Refusal } from "@/lib/core/errors";

export function selectSyntheses() {
  return db()
    .select({ ...getTableColumns(syntheses), job: jobs, corpusName: corpora.name })
    .from(syntheses)
    .innerJoin(jobs, eq(jobs.id, syntheses.id))
    .innerJoin(corpora, eq(corpora.id, syntheses.corpusId));
}

export type Synthesis = Awaited<ReturnType<typeof selectSyntheses>>[number];

const notFound = (nameOrId: string) =>
  new Refusal("not_found", `There is no set of synthetic pairs named ${nameOrId}.`);

export async function readSynthesis(nameOrId: string): Promise<Synthesis> {
  const [found] = await selectSyntheses().where(namedBy(syntheses, nameOrId));
  if (!found) throw notFound(nameOrId);
  return found;
}

/** A named set, finished or not. A trial is not one. */
export async function findSynthesis(actor: Actor, nameOrId: string): Promise<Synthesis & { name: string }> {
  const found = await readSynthesis(nameOrId);
  if (found.name === null || !can(actor, "training:manage")) throw notFound(nameOrId);
  return { ...found, name: found.name };
}
