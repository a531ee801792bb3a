import { db } from "@/db/client";
import { models } from "@/db/schema/models";
import { type Actor, can, userIdOf } from "@/lib/core/access/actor";
import { Refusal } from "@/lib/core/errors";
import type { Model } from "./registry";

const NAMES_OFFERED = 8;

export function mayEvaluate(actor: Actor, model: Model): boolean {
  return (
    can(actor, "evaluations:all") || (can(actor, "evaluations:run") && model.ownerId === userIdOf(actor))
  );
}

function notFound(wanted: string, usable: Model[], use: string): Refusal {
  const names = usable.filter((model) => !model.archivedAt).map((model) => model.name);
  const alike = names.filter((name) => name.toLowerCase().includes(wanted.toLowerCase()));
  const offered = (alike.length ? alike : names).slice(0, NAMES_OFFERED).map((name) => `"${name}"`);
  const fix = offered.length
    ? `You can choose ${offered.join(", ")}.`
    : "An administrator can add one for you.";
  const message = `There is no model "${wanted}" that you may ${use}. ${fix}`;
  return new Refusal("not_found", message, { details: { field: "models" } });
}

const allModels = () => db().select().from(models).orderBy(models.name);

/** The models that the actor may evaluate, in the order asked for. */
export async function findModels(actor: Actor, namesOrIds: string[]): Promise<Model[]> {
  const usable = (await allModels()).filter((model) => mayEvaluate(actor, model));
  return pick(usable, namesOrIds, "evaluate");
}

/** For work in which a model is a tool and gets no score, such as writing training data. */
export async function findAnyModels(namesOrIds: string[]): Promise<Model[]> {
  return pick(await allModels(), namesOrIds, "use");
}

function pick(usable: Model[], namesOrIds: string[], use: string): Model[] {
  return namesOrIds.map((wanted) => {
    const key = wanted.trim().toLowerCase();
    const model =
      usable.find(({ id }) => id === key) ?? usable.find(({ name }) => name.toLowerCase() === key);
    if (!model) throw notFound(wanted.trim(), usable, use);
    if (model.archivedAt) {
      const message = `"${model.name}" is archived. An administrator can restore it on the Models page.`;
      throw new Refusal("not_found", message, { details: { field: "models" } });
    }
    return model;
  });
}
