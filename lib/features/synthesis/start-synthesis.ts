import { and, eq, sql } from "drizzle-orm";
import { z } from "zod";
import { db } from "@/db/client";
import { column, only } from "@/db/rows";
import { corpusChunks, corpusDocuments } from "@/db/schema/corpus";
import { type FrozenModel, syntheses, synthesisOrders } from "@/db/schema/synthesis";
import type { Actor } from "@/lib/core/access/actor";
import { invalidField, Refusal } from "@/lib/core/errors";
import { CATEGORIES, needsModel } from "@/lib/core/synthesis/categories";
import { newStreak } from "@/lib/core/synthesis/early-stop";
import { PRESETS } from "@/lib/core/synthesis/presets";
import type { Recipe } from "@/lib/core/synthesis/recipe";
import { listSome } from "@/lib/core/text/lists";
import { type Corpus, findCorpus, ofTypes, reservedDocuments, usableChunk } from "@/lib/features/corpus";
import { findAnyModels } from "@/lib/features/models";
import { recordAudit } from "@/lib/platform/audit";
import { startJob } from "@/lib/platform/jobs/lifecycle";
import { operation } from "@/lib/platform/operation";
import { usableTypes } from "./read-syntheses";
import { synthesisRequest, TRIAL_CHUNKS, trialRequest } from "./schemas";

type Request = z.infer<typeof trialRequest>;

async function recipeFor(request: Request): Promise<Recipe> {
  const preset = PRESETS[request.preset].recipe;
  const edited = Object.entries(request.prompts ?? {}).filter(([, text]) => text !== undefined);
  const recipe = {
    categories: CATEGORIES.filter((category) => request.categories?.includes(category) ?? true),
    attempts: request.attempts ?? preset.attempts,
    dropWholeChunk: request.dropWholeChunk ?? preset.dropWholeChunk,
    maxTokens: request.maxTokens ?? preset.maxTokens,
    prompts: { ...preset.prompts, ...Object.fromEntries(edited) },
  };
  (await import("@/lib/core/synthesis/convert-chunk")).checkPrompts(recipe.prompts);
  const perChunk = recipe.categories.length;
  if (recipe.dropWholeChunk && request.target && request.target < perChunk) {
    throw invalidField(
      "target",
      `A chunk's ${perChunk} pairs are kept together, so ask for at least that many.`,
    );
  }
  return recipe;
}

export async function modelFor(field: "generator" | "judge", wanted?: string): Promise<FrozenModel> {
  if (!wanted) throw invalidField(field, "Choose a model to write the pairs. Only completion needs none.");
  const found = await findAnyModels([wanted]).catch((error) => {
    throw error instanceof Refusal ? new Refusal(error.code, error.message, { details: { field } }) : error;
  });
  const { id, name } = only(found);
  return { id, name };
}

async function typesIn(corpus: Corpus, wanted: string[]): Promise<string[]> {
  const offered = (await usableTypes(corpus.id)).map(({ type }) => type);
  return wanted.map((name) => {
    const type = offered.find((one) => one.toLowerCase() === name.toLowerCase());
    if (type) return type;
    const has = listSome(offered) || "none";
    throw invalidField("types", `${corpus.name} has no usable document of the type ${name}. It has ${has}.`);
  });
}

async function shuffledChunks(corpus: Corpus, types: string[]): Promise<number[]> {
  const reserved = column("int", [...(await reservedDocuments(corpus.id))]);
  const free = sql`${corpusChunks.documentId} <> all(${reserved})`;
  const { ids } = only(
    await db()
      .select({
        ids: sql<number[] | null>`array_agg(${corpusChunks.id} order by md5(${corpusChunks.id}::text))`,
      })
      .from(corpusChunks)
      .innerJoin(corpusDocuments, eq(corpusDocuments.id, corpusChunks.documentId))
      .where(and(eq(corpusChunks.corpusId, corpus.id), usableChunk, free, ofTypes(types))),
  );
  if (ids) return ids;
  throw invalidField(
    "corpus",
    `${corpus.name} has no usable text that is not reserved for evaluation. Add documents, or review those held back.`,
  );
}

async function begin(
  starter: { actor: Actor; attendsJobs?: boolean },
  request: Request,
  name: string | null,
) {
  const corpus = await findCorpus(starter.actor, request.corpus);
  const recipe = await recipeFor(request);
  const generator = recipe.categories.some(needsModel)
    ? await modelFor("generator", request.generator)
    : null;
  const judge = generator && request.judge ? await modelFor("judge", request.judge) : generator;
  const types = await typesIn(corpus, request.types);
  const chunkIds = await shuffledChunks(corpus, types);
  const chosen = { name, corpusId: corpus.id, types, target: request.target, recipe, generator, judge };
  const usage = { calls: 0, promptTokens: 0, replyTokens: 0, seconds: 0 };
  return db().transaction(async (tx) => {
    const { id } = await startJob(tx, starter, "synthesize", {});
    const added = await tx
      .insert(syntheses)
      .values({ id, ...chosen, chunkCount: chunkIds.length, tally: {}, streak: newStreak(), usage })
      .onConflictDoNothing()
      .returning({ id: syntheses.id });
    if (added.length === 0) {
      const message = `There is already a set named ${name}. Choose another name, or resume that one.`;
      throw new Refusal("conflict", message, { details: { field: "name" } });
    }
    await tx
      .insert(synthesisOrders)
      .values({ synthesisId: id, chunkIds: name === null ? chunkIds.slice(0, TRIAL_CHUNKS) : chunkIds });
    await recordAudit(tx, starter.actor, {
      action: name === null ? "synthesis.try" : "synthesis.start",
      object: { id, name: name ?? undefined },
      details: { corpus: corpus.name, generator: generator?.name, judge: judge?.name },
    });
    return { id };
  });
}

export const start = operation("training:manage")
  .route({
    method: "POST",
    path: "/syntheses",
    summary: "Start turning a corpus into questions and answers",
    successStatus: 201,
  })
  .input(synthesisRequest)
  .output(z.object({ id: z.uuid() }))
  .handler(({ input, context }) => begin(context, input, input.name));

export const startTrial = operation("training:manage")
  .route({
    method: "POST",
    path: "/synthesis-trials",
    summary: "Try prompts and models on five chunks, and estimate the whole job",
    successStatus: 201,
  })
  .input(trialRequest)
  .output(z.object({ id: z.uuid() }))
  .handler(({ input, context }) => begin(context, input, null));
