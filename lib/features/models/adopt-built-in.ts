import path from "node:path";
import { and, eq } from "drizzle-orm";
import { type Database, db } from "@/db/client";
import { models } from "@/db/schema/models";
import { type Actor, can } from "@/lib/core/access/actor";
import { Refusal } from "@/lib/core/errors";
import type { ServerProfile } from "@/lib/core/inference/profile";
import { checkHubModel, loadRunner, probeBuiltIn } from "./built-in";
import { changeRegistry, hasResults, type Model } from "./registry";
import type { ModelDetails } from "./schemas";
import { freeName, insertModel, unarchive } from "./store-model";

function builtInModels(tx: Database, reference: string): Promise<Model[]> {
  const same = and(eq(models.hosting, "built-in"), eq(models.reference, reference));
  return tx.select().from(models).where(same).orderBy(models.createdAt);
}

/** Files on the host are probed at once. A download is left to a job, which can show its progress. */
async function inspect(actor: Actor, local: string, signal?: AbortSignal) {
  if (!(await loadRunner()).isHubName(local)) {
    if (!can(actor, "host:operate")) {
      const message =
        "Give a Hugging Face name, as owner/name. A folder or file can be added only from the command line on the portal's host.";
      throw new Refusal("forbidden", message, { details: { field: "local" } });
    }
    const reference = path.resolve(local);
    return { reference, profile: await probeBuiltIn(reference, { signal }) };
  }
  if ((await builtInModels(db(), local)).length === 0) await checkHubModel(local, signal);
  return { reference: local, profile: undefined };
}

async function findBuiltIn(tx: Database, reference: string, profile?: ServerProfile) {
  const known = await builtInModels(tx, reference);
  if (!profile) return known.find(({ displaced }) => !displaced);
  const same = known.find((model) => model.profile?.identity === profile.identity);
  if (same) return same;
  for (const model of known) {
    if (!(await hasResults(model.id, tx))) return model;
    await tx.update(models).set({ displaced: true }).where(eq(models.id, model.id));
  }
  return undefined;
}

/** Finds or adds the built-in model with these weights. */
export async function adoptBuiltIn(
  actor: Actor,
  { local, ...details }: { local: string } & Partial<ModelDetails>,
  { signal, mustBeNew = false }: { signal?: AbortSignal; mustBeNew?: boolean },
): Promise<Model> {
  const { reference, profile } = await inspect(actor, local, signal);
  return changeRegistry(async (tx) => {
    const model = await findBuiltIn(tx, reference, profile);
    if (!model) {
      const name = details.name ?? (await freeName(tx, path.basename(reference).replace(/\.gguf$/i, "")));
      const kind = details.kind ?? (details.parentId ? "fine-tuned" : "base");
      return insertModel(tx, actor, { ...details, name, kind, hosting: "built-in", reference, profile }, []);
    }
    if (mustBeNew) {
      const message = `This model is already here, ${model.archivedAt ? "archived " : ""}as "${model.name}".`;
      throw new Refusal("conflict", message, { details: { field: "local" } });
    }
    if (profile) {
      await tx
        .update(models)
        .set({ profile, displaced: false, probedAt: new Date() })
        .where(eq(models.id, model.id));
    }
    await unarchive(tx, actor, model);
    return model;
  });
}
