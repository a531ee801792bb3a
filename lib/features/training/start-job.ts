import { eq, sql } from "drizzle-orm";
import { z } from "zod";
import { db } from "@/db/client";
import { models } from "@/db/schema/models";
import { trainingJobs } from "@/db/schema/training";
import { nameOf } from "@/lib/core/access/actor";
import { Refusal } from "@/lib/core/errors";
import type { BaseModel } from "@/lib/core/recipes/recipe";
import { checkRequest, weightsReference } from "@/lib/core/slurm/settings";
import { SCRIPT_FILE, trainingScript } from "@/lib/core/training/batch-script";
import { LOG_START, LOOP_START } from "@/lib/core/training/job-state";
import { findBoard } from "@/lib/features/boards";
import { type Cluster, clusterFolder, LinkFailure, openCluster, readCluster } from "@/lib/features/clusters";
import { holdTrainingData } from "@/lib/features/lineage";
import { findAnyModels } from "@/lib/features/models";
import { acceptRecipe, gateState } from "@/lib/features/recipes";
import { recordAudit } from "@/lib/platform/audit";
import { startJob } from "@/lib/platform/jobs/lifecycle";
import { operation } from "@/lib/platform/operation";
import { TRAIN } from "./find-job";
import { configFiles, stageConfigs } from "./job-files";
import { jobFile, type TrainingRequest, trainingRequest } from "./schemas";

const UNSTARTED_ID = "00000000-0000-0000-0000-000000000000";
const BASE_FIELDS = { hub: "recipe.base.name", path: "recipe.base.path", trained: "recipe.base.modelId" };

/** Puts a check's refusal beside a field of the form. */
async function beside<Result>(
  field: string | ((own: unknown) => string),
  check: () => Result | Promise<Result>,
) {
  try {
    return await check();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const own = typeof field === "string" ? field : field(error.details.field);
    const details = { field: error instanceof LinkFailure ? "clusterId" : own };
    throw new Refusal(error.code === "not_found" ? "invalid" : error.code, error.message, { details });
  }
}

async function locateBase(base: BaseModel, cluster: Cluster): Promise<string> {
  if (base.type !== "trained") {
    const { data, error } = weightsReference.safeParse(base.type === "hub" ? base.name : base.path);
    if (data) return data;
    throw new Refusal("invalid", error?.issues[0]?.message ?? "Name the base model.");
  }
  const makers = await db().select().from(trainingJobs).where(eq(trainingJobs.modelId, base.modelId));
  const path = makers.find(({ clusterId }) => clusterId === cluster.id)?.weights?.path;
  if (path) return path;
  throw new Refusal(
    "invalid",
    `That model was not trained on ${cluster.name}. Copy its weights there, and give their folder.`,
  );
}

async function draftJob(request: TrainingRequest) {
  const cluster = await beside("clusterId", () => readCluster(request.clusterId));
  const recipe = await acceptRecipe(request.recipe);
  await beside(
    (field) => `recipe.resources.${field}`,
    () => checkRequest(cluster.settings, recipe.resources),
  );
  const base = await beside(BASE_FIELDS[recipe.base.type], () => locateBase(recipe.base, cluster));
  const byHand = request.byHand || cluster.access === "none";
  function scriptOf(id: string) {
    const folder = byHand ? null : clusterFolder(cluster, "training", id);
    return { folder, script: trainingScript(cluster.settings, recipe, { id, attempt: 1, folder }) };
  }
  return { cluster, recipe, base, byHand, configs: await stageConfigs(recipe, base), scriptOf };
}

export const previewJob = operation("training:manage")
  .route({ method: "POST", path: "/training/preview", summary: "See the YAML and batch script of a job" })
  .input(trainingRequest.extend({ name: z.string().default("") }).strict())
  .output(z.object({ files: z.array(jobFile).describe("A started job's differ only in its id") }))
  .handler(async ({ input }) => {
    const { configs, scriptOf } = await draftJob(input);
    return { files: [...configFiles(configs), { path: SCRIPT_FILE, text: scriptOf(UNSTARTED_ID).script }] };
  });

const nameTaken = (name: string) =>
  new Refusal("conflict", `A model or training job is already named "${name}". Choose another name.`, {
    details: { field: "name" },
  });

export const startTraining = operation("training:manage")
  .route({ method: "POST", path: "/training", summary: "Start a training job", successStatus: 201 })
  .input(trainingRequest.strict())
  .output(z.object({ id: z.uuid() }))
  .handler(async ({ input, context: { actor }, signal }) => {
    const { name, board, parent } = input;
    const { cluster, recipe, base, byHand, configs, scriptOf } = await draftJob(input);
    for (const table of [models, trainingJobs])
      if (await db().$count(table, sql`lower(${table.name}) = lower(${name})`)) throw nameTaken(name);
    if (board) await beside("board", () => findBoard(actor, board));
    const parentId = recipe.base.type === "trained" ? recipe.base.modelId : parent;
    if (parentId) await beside("parent", () => findAnyModels([parentId]));
    await gateState(recipe);
    if (!byHand)
      await beside(BASE_FIELDS[recipe.base.type], () => openCluster(cluster).checkWeights(base, signal));

    return db().transaction(async (tx) => {
      // It may take days, so a worker sees it through even when a command starts it.
      const { id } = await startJob(tx, { actor }, TRAIN, {});
      const job = {
        id,
        name,
        clusterId: cluster.id,
        recipe,
        base,
        configs,
        ...scriptOf(id),
        boardId: board,
        parentId,
      };
      const fresh = {
        phase: "uploading",
        cursor: LOG_START,
        loop: LOOP_START,
        createdBy: nameOf(actor),
      } as const;
      const stored = await tx
        .insert(trainingJobs)
        .values({ ...job, ...fresh })
        .onConflictDoNothing()
        .returning();
      if (stored.length === 0) throw nameTaken(name);
      await holdTrainingData(tx, id, recipe);
      const details = { cluster: cluster.name, base, byHand };
      await recordAudit(tx, actor, { action: "training.start", object: { id, name }, details });
      return { id };
    });
  });
