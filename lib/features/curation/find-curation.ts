import { eq } from "drizzle-orm";
import { type Database, db } from "@/db/client";
import { curations, embeddingSets } from "@/db/schema/curation";
import { datasets, datasetVersions } from "@/db/schema/datasets";
import { jobs } from "@/db/schema/jobs";
import type { Actor } from "@/lib/core/access/actor";
import { Refusal } from "@/lib/core/errors";
import { sha256 } from "@/lib/core/text/sha256";
import type { SourceTask } from "./source";

/** What a curation's job keeps from the moment that it was asked for. */
export interface CurationInput {
  actor: Actor;
  task?: SourceTask;
}

export const keyOf = (settings: unknown) => sha256(JSON.stringify(settings));

/** `dataset` and `version` are the source's. */
export function selectCurations(on: Database = db()) {
  return on
    .select({
      curation: curations,
      job: jobs,
      set: embeddingSets,
      version: datasetVersions,
      dataset: datasets,
    })
    .from(curations)
    .innerJoin(jobs, eq(jobs.id, curations.id))
    .innerJoin(embeddingSets, eq(embeddingSets.id, curations.setId))
    .innerJoin(datasetVersions, eq(datasetVersions.id, embeddingSets.versionId))
    .innerJoin(datasets, eq(datasets.id, datasetVersions.datasetId));
}

export type FoundCuration = Awaited<ReturnType<typeof selectCurations>>[number];

export const noSuchCuration = () =>
  new Refusal(
    "not_found",
    "There is no curation with this id. It goes when either of its datasets is deleted.",
  );

/** It checks no rights. */
export async function readCuration(id: string, on?: Database): Promise<FoundCuration> {
  const [found] = await selectCurations(on).where(eq(curations.id, id));
  if (!found) throw noSuchCuration();
  return found;
}

export const inputOf = ({ job }: FoundCuration) => job.input as CurationInput;

export const splitOf = ({ version, curation }: FoundCuration) =>
  version.splits.find(({ name }) => name === curation.recipe.split) ?? { name: "", rows: 0, columns: [] };
