import { eventIterator } from "@orpc/server";
import { and, desc, eq } from "drizzle-orm";
import { z } from "zod";
import { db } from "@/db/client";
import { only } from "@/db/rows";
import { curations, topicAnalyses } from "@/db/schema/curation";
import type { Actor } from "@/lib/core/access/actor";
import { byLabel, type Counts, compareChoices, distanceFromMix } from "@/lib/core/curation/selection";
import { jobProgress } from "@/lib/core/jobs/progress";
import { hasDatasetRight, isOwner, revealQuestions } from "@/lib/features/datasets";
import { followJob, progressOf } from "@/lib/platform/jobs/follow";
import { operation } from "@/lib/platform/operation";
import { type FoundCuration, noSuchCuration, selectCurations } from "./find-curation";
import { byId, type CurationSummary, curation, curationSummary, type Report } from "./schemas";
import { tasksOn } from "./source";
import { textsAt } from "./source-rows";

const EXAMPLE_CHARACTERS = 400;

/** Topic names and sample records tell of the source, so a curation is for those who may read that. */
export async function findCuration(actor: Actor, id: string): Promise<FoundCuration> {
  const [found] = await selectCurations().where(
    and(eq(curations.id, id), hasDatasetRight(actor, "questions")),
  );
  if (!found) throw noSuchCuration();
  return found;
}

/** A finished curation belongs to its dataset's owner, and any other to whoever started it. */
export async function mayDelete(
  actor: Actor,
  { curation: { datasetId }, job }: FoundCuration,
): Promise<boolean> {
  if (datasetId) return isOwner(actor, datasetId);
  return actor.kind === "operator" || job.createdBy === null || job.createdBy === actor.id;
}

function summarize({ curation, job, set, dataset, version }: FoundCuration): CurationSummary {
  return {
    ...curation,
    source: { ...dataset, version: version.number },
    embeddings: set,
    progress: progressOf(job),
    createdAt: curation.createdAt.toISOString(),
  };
}

function notesOn({ curation: { recipe }, version }: FoundCuration, selected: Counts): string[] {
  const ofLabels = byLabel(selected);
  const uneven = recipe.balanceLabels && Math.max(...ofLabels) - Math.min(...ofLabels) > 1;
  return [
    version.splits.length > 1 && `Only the split "${recipe.split}" was curated.`,
    uneven && "Some labels have too few records for an even share, so all of theirs were taken.",
    recipe.topicColumn !== "topic" &&
      `The task reads the source's own column "topic", so the topics are in "${recipe.topicColumn}".`,
  ].filter((note) => note !== false);
}

async function reportOn(found: FoundCuration): Promise<Report | null> {
  const { analysisId, datasetId, selected, examples, recipe } = found.curation;
  if (!analysisId || !datasetId || !selected || !examples) return null;
  const { breakdown } = only(
    await db()
      .select({ breakdown: topicAnalyses.breakdown })
      .from(topicAnalyses)
      .where(eq(topicAnalyses.id, analysisId)),
  );
  const texts = new Map<number, string>();
  for await (const { position, text } of textsAt(
    found,
    examples.flat().sort((a, b) => a - b),
  ))
    texts.set(
      position,
      text.length > EXAMPLE_CHARACTERS ? `${text.slice(0, EXAMPLE_CHARACTERS).toWellFormed()}…` : text,
    );
  const [task] = await tasksOn({ id: datasetId, name: found.curation.name });
  const held = breakdown.topics.map(({ records }) => records);
  return {
    ...breakdown,
    datasetId,
    task: task?.definition.name ?? null,
    topics: breakdown.topics.map((topic, place) => ({
      ...topic,
      selected: selected[place] ?? [],
      examples: examples[place]?.map((position) => texts.get(position) ?? "") ?? [],
    })),
    distance: distanceFromMix(held, selected),
    choices: compareChoices(held, recipe.size),
    notes: notesOn(found, selected),
  };
}

export const listCurations = operation("datasets:manage")
  .route({ method: "GET", path: "/curations", summary: "List the curations of datasets that you may read" })
  .output(z.array(curationSummary))
  .handler(async ({ context: { actor } }) => {
    const visible = selectCurations().where(hasDatasetRight(actor, "questions"));
    return (await visible.orderBy(desc(curations.createdAt))).map(summarize);
  });

export const getCuration = operation("datasets:manage")
  .route({ method: "GET", path: "/curations/{id}", summary: "Read a curation's settings and report" })
  .input(byId)
  .output(curation)
  .handler(async ({ input: { id }, context: { actor } }) => {
    const found = await findCuration(actor, id);
    if (found.curation.datasetId) await revealQuestions(actor, found.dataset, "view", { curation: id });
    return { ...summarize(found), mayDelete: await mayDelete(actor, found), report: await reportOn(found) };
  });

export const watchCuration = operation("datasets:manage")
  .route({ method: "GET", path: "/curations/{id}/events", summary: "Follow a curation until it ends" })
  .input(byId)
  .output(eventIterator(z.object({ progress: jobProgress })))
  .handler(async ({ input: { id }, context: { actor }, signal }) => {
    const read = async () => (await findCuration(actor, id)).job;
    await read();
    return followJob(read, signal);
  });
