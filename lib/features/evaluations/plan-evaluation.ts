import { eq, sum } from "drizzle-orm";
import { db } from "@/db/client";
import { only } from "@/db/rows";
import { runs } from "@/db/schema/evaluations";
import { connectModel } from "@/lib/adapters/inference";
import { OPERATOR } from "@/lib/core/access/actor";
import { Refusal } from "@/lib/core/errors";
import { chooseMethod } from "@/lib/core/scoring/choose-method";
import { findLabelProblem } from "@/lib/core/scoring/labels";
import { needsJudge } from "@/lib/core/scoring/rules";
import { noteWeights, queueResource, readModel } from "@/lib/features/models";
import { addPassages, type FrozenTask, prepareTask } from "@/lib/features/tasks";
import type { BatchPlan, StepContext } from "@/lib/platform/jobs/job-kind";
import { drawSample } from "./draw-sample";
import { inputOf } from "./plan-input";
import { renderingFor } from "./rendering";
import { retrieverFor } from "./retrieval";

async function probe(modelId: string, context: StepContext) {
  const model = await readModel(modelId);
  const { profile, identities, first } = await noteWeights(model, context);
  const options = { sensitivity: "public", signal: context.signal } as const;
  const client = first && connectModel(first.endpoint, first.servedName, profile, options);
  return { id: model.id, name: model.name, profile, identities, client };
}

type Probed = Awaited<ReturnType<typeof probe>>;
type Prepared = Awaited<ReturnType<typeof prepareTask>>;

async function methodFor(
  task: FrozenTask,
  { promptSet: { shape } }: Prepared,
  probed: Probed[],
  context: StepContext,
) {
  const { name, scoring: rules, layout } = task.definition;
  const { method, chat } = inputOf(context.job).settings;
  try {
    const hoped = chooseMethod({ rules, shape, models: probed, method, chat });
    if (hoped.method !== "top5") return hoped;
    // Only the models' own tokenizers can tell whether each label is one token.
    const check = async (model: Probed) => ({
      ...model,
      labelProblem:
        model.client && (await findLabelProblem(shape, model.client, { layout, chat: hoped.chat })),
    });
    return chooseMethod({ rules, shape, models: await Promise.all(probed.map(check)), method, chat });
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    throw new Refusal(error.code, `${name}: ${error.message}`, { cause: error });
  }
}

export async function batchesFor(models: { id: string }[]): Promise<BatchPlan[]> {
  const batches: BatchPlan[] = [];
  for (const { id } of models) {
    batches.push({ key: id, resource: await queueResource(await readModel(id)) });
  }
  return batches;
}

/** Fetches the data, writes the prompts, probes the models, and makes a run for each model and task. */
export async function planEvaluation(context: StepContext) {
  const evaluationId = context.job.id;
  const { settings, models, judgeId, tasks } = inputOf(context.job);
  // Tasks first: a mistake in one should not wait behind a model's download.
  const prepared: [FrozenTask, Prepared][] = [];
  for (const task of tasks) {
    context.report({ stage: `Preparing ${task.definition.name}` });
    prepared.push([task, await prepareTask(task, renderingFor(task.definition, settings), context)]);
  }
  context.report({ stage: "Checking the models" });
  const probed: Probed[] = [];
  for (const { id } of models) probed.push(await probe(id, context));
  const judge = judgeId && (await probe(judgeId, context));
  if (judge && !judge.profile.chat) {
    throw new Refusal(
      "invalid",
      `The judge ${judge.name} takes no chat messages. Choose a chat model as judge.`,
    );
  }

  const retriever = await retrieverFor(OPERATOR, settings);
  const planned: (typeof runs.$inferInsert)[][] = [];
  for (const [task, ready] of prepared) {
    const { method, chat, reason } = await methodFor(task, ready, probed, context);
    const shared = {
      ...(await drawSample(ready.promptSet, settings.limit)),
      ...{ evaluationId, method, chat, methodReason: reason },
      judgeId: needsJudge(task.definition.scoring) ? judgeId : null,
    };
    const openBook =
      retriever && (await addPassages(ready.promptSet, shared.samplePositions, retriever, context));
    const setIds = [ready.promptSet.id, ...(openBook ? [openBook.id] : [])];
    planned.push(
      probed.flatMap(({ id, profile, identities }) =>
        setIds.map((promptSetId) => ({ ...shared, promptSetId, modelId: id, profile, identities })),
      ),
    );
  }
  const { total } = await db().transaction(async (tx) => {
    // An earlier plan may have been cut off after it stored its runs, none of which has begun.
    await tx.delete(runs).where(eq(runs.evaluationId, evaluationId));
    for (const ofTask of planned) await tx.insert(runs).values(ofTask);
    return only(
      await tx
        .select({ total: sum(runs.total) })
        .from(runs)
        .where(eq(runs.evaluationId, evaluationId)),
    );
  });

  return {
    batches: await batchesFor(models),
    stage: { stage: "Asking", unit: "questions", total: Number(total) },
  };
}
