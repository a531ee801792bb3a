import { and, eq } from "drizzle-orm";
import { type Database, db } from "@/db/client";
import { only, storable } from "@/db/rows";
import { curations, embeddingSets } from "@/db/schema/curation";
import { datasets } from "@/db/schema/datasets";
import { jobs } from "@/db/schema/jobs";
import { BUILT_IN_EMBEDDER } from "@/lib/adapters/embeddings";
import { nameOf } from "@/lib/core/access/actor";
import { Refusal } from "@/lib/core/errors";
import { requireFreeTaskName } from "@/lib/features/tasks";
import { recordAudit } from "@/lib/platform/audit";
import { isLiveJob, startJob } from "@/lib/platform/jobs/lifecycle";
import { lockUntilCommit } from "@/lib/platform/locks";
import { operation } from "@/lib/platform/operation";
import { clearedEndpoint } from "./embedder";
import { type CurationInput, keyOf } from "./find-curation";
import { byId, curationRequest } from "./schemas";
import { settleRecipe } from "./settle-recipe";
import { findSource } from "./source";

async function requireFreeName(tx: Database, name: string): Promise<void> {
  await lockUntilCommit(tx, `curation named ${name}`);
  const running = tx
    .select({ id: jobs.id })
    .from(curations)
    .innerJoin(jobs, eq(jobs.id, curations.id))
    .where(and(eq(curations.name, name), isLiveJob));
  const holder = (await tx.$count(datasets, eq(datasets.name, name))) > 0 && "A dataset";
  const taken = holder || ((await running).length > 0 && "A running curation");
  if (!taken) return;
  const message = `${taken} is already named "${name}". Choose another name.`;
  throw new Refusal("conflict", message, { details: { field: "name" } });
}

export const startCuration = operation("datasets:manage")
  .route({
    method: "POST",
    path: "/curations",
    summary: "Cut a dataset down to a representative one",
    successStatus: 201,
  })
  .input(curationRequest)
  .output(byId)
  .handler(async ({ input, context }) => {
    const { actor } = context;
    const { name, embeddings } = input;
    const source = await findSource(actor, input.dataset, input.version);
    const { recipe, task } = await settleRecipe(source, input);
    if (task) await requireFreeTaskName(name);
    if (embeddings) await clearedEndpoint(embeddings.serverId, source.dataset);
    const embedder = {
      serverId: embeddings?.serverId,
      model: storable(embeddings?.model ?? BUILT_IN_EMBEDDER),
    };
    const key = keyOf([recipe.split, recipe.text, embedder]);
    return db().transaction(async (tx) => {
      await requireFreeName(tx, name);
      const set = only(
        await tx
          .insert(embeddingSets)
          .values({ versionId: source.version.id, key, ...embedder })
          .onConflictDoUpdate({ target: [embeddingSets.versionId, embeddingSets.key], set: { key } })
          .returning(),
      );
      const frozen: CurationInput = { actor, task };
      const { id } = await startJob(tx, context, "curate", frozen);
      await tx.insert(curations).values({ id, name, setId: set.id, recipe, createdBy: nameOf(actor) });
      const details = { source: source.dataset.name, size: recipe.size, selection: recipe.selection };
      await recordAudit(tx, actor, { action: "curation.start", object: { id, name }, details });
      return { id };
    });
  });
