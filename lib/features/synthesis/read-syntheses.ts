import { eventIterator } from "@orpc/server";
import { and, count, desc, eq, isNotNull } from "drizzle-orm";
import { z } from "zod";
import { db } from "@/db/client";
import { corpora, corpusDocuments } from "@/db/schema/corpus";
import { type FrozenModel, syntheses } from "@/db/schema/synthesis";
import { acceptedIn } from "@/lib/core/synthesis/outcomes";
import { documentType, usableDocument } from "@/lib/features/corpus";
import { followJob, progressOf } from "@/lib/platform/jobs/follow";
import { operation } from "@/lib/platform/operation";
import { readSynthesis, type Synthesis, selectSyntheses } from "./find-synthesis";
import {
  byId,
  corpusChoices,
  type SynthesisDetail,
  type SynthesisSummary,
  synthesisDetail,
  synthesisSummary,
  TRIAL_CHUNKS,
} from "./schemas";

function summarize(found: Synthesis, progress = progressOf(found.job)): SynthesisSummary {
  const { id, name, tally } = found;
  const named = (model: FrozenModel | null) => model && { id: model.id, name: model.name };
  return {
    ...{ id, name, progress, tally, accepted: acceptedIn(tally) },
    corpus: { id: found.corpusId, name: found.corpusName },
    generator: named(found.generator),
    judge: named(found.judge),
    createdAt: found.createdAt.toISOString(),
  };
}

function estimateFrom({
  name,
  job,
  chunkCount,
  target,
  tally,
  usage,
}: Synthesis): SynthesisDetail["estimate"] {
  if (name !== null || job.status !== "completed") return null;
  const accepted = acceptedIn(tally);
  const scale = Math.min(chunkCount / Math.min(chunkCount, TRIAL_CHUNKS), (target ?? Infinity) / accepted);
  const scaled = (amount: number) => Math.round(amount * scale);
  return {
    pairs: scaled(accepted),
    calls: scaled(usage.calls),
    promptTokens: scaled(usage.promptTokens),
    replyTokens: scaled(usage.replyTokens),
    seconds: usage.seconds * scale,
  };
}

export const list = operation("training:manage")
  .route({ method: "GET", path: "/syntheses", summary: "List the sets of synthetic pairs, newest first" })
  .output(z.array(synthesisSummary))
  .handler(async () => {
    const found = await selectSyntheses().where(isNotNull(syntheses.name)).orderBy(desc(syntheses.createdAt));
    return found.map((one) => summarize(one));
  });

export const get = operation("training:manage")
  .route({ method: "GET", path: "/syntheses/{id}", summary: "Read a set's or a trial's settings and counts" })
  .input(byId)
  .output(synthesisDetail)
  .handler(async ({ input }) => {
    const found = await readSynthesis(input.id);
    const { types, target, chunkCount: chunks, recipe, usage } = found;
    return { ...summarize(found), types, target, chunks, recipe, usage, estimate: estimateFrom(found) };
  });

export const watch = operation("training:manage")
  .route({ method: "GET", path: "/syntheses/{id}/events", summary: "Follow a set or a trial until it ends" })
  .input(byId)
  .output(eventIterator(synthesisSummary))
  .handler(async ({ input, signal }) => {
    let found = await readSynthesis(input.id);
    async function read() {
      found = await readSynthesis(found.id);
      return found.job;
    }
    async function* events() {
      for await (const { progress } of followJob(read, signal)) yield summarize(found, progress);
    }
    return events();
  });

export async function usableTypes(corpusId: string) {
  const typed = db()
    .select({ type: documentType.as("name") })
    .from(corpusDocuments)
    .where(and(eq(corpusDocuments.corpusId, corpusId), usableDocument))
    .as("typed");
  return db()
    .select({ type: typed.type, documents: count() })
    .from(typed)
    .groupBy(typed.type)
    .orderBy(typed.type);
}

export const sources = operation("training:manage")
  .route({
    method: "GET",
    path: "/synthesis-sources",
    summary: "List the corpora and their usable documents",
  })
  .output(corpusChoices)
  .handler(async () => {
    const all = await db().select({ id: corpora.id, name: corpora.name }).from(corpora).orderBy(corpora.name);
    return Promise.all(all.map(async (corpus) => ({ ...corpus, types: await usableTypes(corpus.id) })));
  });
