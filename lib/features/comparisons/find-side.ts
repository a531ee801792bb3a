import { and, eq, inArray, or, type SQL, sql } from "drizzle-orm";
import { db } from "@/db/client";
import { runs } from "@/db/schema/evaluations";
import { models } from "@/db/schema/models";
import type { Actor } from "@/lib/core/access/actor";
import { Refusal } from "@/lib/core/errors";
import { looksLikeId } from "@/lib/core/input-rules";
import { type FoundRun, findRuns, mayFollow } from "@/lib/features/evaluations";

/** Besides their own runs, a trainer may compare those of the models they own and of those models' parents. */
function mayCompare(actor: Actor): SQL | undefined {
  const own = mayFollow(actor);
  if (!own || actor.kind !== "user") return own;
  const parents = db().select({ id: models.parentId }).from(models).where(eq(models.ownerId, actor.id));
  return or(own, eq(models.ownerId, actor.id), inArray(runs.modelId, parents));
}

const comparableRuns = (actor: Actor, where?: SQL) => findRuns(actor, where, mayCompare(actor));

const ofModel = (nameOrId: string) =>
  looksLikeId(nameOrId) ? eq(models.id, nameOrId) : sql`lower(${models.name}) = lower(${nameOrId})`;

function named(reference: string): SQL | undefined {
  if (/^\d{1,9}$/.test(reference)) return eq(runs.id, Number(reference));
  const [id = "", ...model] = reference.split(":");
  if (!looksLikeId(id)) return ofModel(reference);
  const ofEvaluation = eq(runs.evaluationId, id);
  return model.length ? and(ofEvaluation, ofModel(model.join(":"))) : or(ofEvaluation, ofModel(id));
}

/** The runs of one model that a reference stands for, newest first. */
export async function findSide(actor: Actor, reference: string): Promise<[FoundRun, ...FoundRun[]]> {
  const ended = ({ run }: FoundRun) => run.finishedAt?.getTime() ?? 0;
  const [newest, ...older] = (await comparableRuns(actor, named(reference))).sort(
    (a, b) => ended(b) - ended(a) || b.run.id - a.run.id,
  );
  if (!newest) {
    const fix = "Give the id that `milbench eval` prints, a run's number, or a model's name.";
    throw new Refusal("not_found", `There are no runs of "${reference}" that you may see. ${fix}`);
  }
  const names = new Set([newest, ...older].map(({ model }) => model.name));
  if (names.size > 1) {
    const choices = [...names].map((name) => `${reference}:${name}`).join(", ");
    throw new Refusal("invalid", `That evaluation has ${names.size} models. Name one of them: ${choices}.`);
  }
  return [newest, ...older];
}
