import { and, asc, count, desc, eq, notInArray } from "drizzle-orm";
import { z } from "zod";
import { db } from "@/db/client";
import { corpora, corpusDocuments } from "@/db/schema/corpus";
import { datasets, datasetVersions } from "@/db/schema/datasets";
import { syntheses } from "@/db/schema/synthesis";
import { trainingSets } from "@/db/schema/training-sets";
import { acceptedIn } from "@/lib/core/synthesis/outcomes";
import { counted } from "@/lib/core/text/numbers";
import { kindOfColumns } from "@/lib/core/training-data/read-example";
import { usableDocument } from "@/lib/features/corpus";
import { operation } from "@/lib/platform/operation";
import { readEvaluationData } from "./evaluation-data";
import { type SourceChoice, sourceChoice } from "./schemas";
import { trainingSplit } from "./training-split";

async function pairChoices(): Promise<SourceChoice[]> {
  const { name, tally } = syntheses;
  const sets = await db().select({ name, tally }).from(syntheses).orderBy(name);
  return sets.flatMap(({ name, tally }) => {
    const accepted = acceptedIn(tally);
    return name && accepted > 0
      ? { type: "pairs" as const, kind: "chat" as const, name, size: counted(accepted, "pair") }
      : [];
  });
}

async function importedChoices(): Promise<SourceChoice[]> {
  const { held } = await readEvaluationData();
  const ofSets = db()
    .select({ id: datasetVersions.datasetId })
    .from(trainingSets)
    .innerJoin(datasetVersions, eq(datasetVersions.id, trainingSets.versionId));
  const heldIds = held.map(({ dataset }) => dataset.id);
  const newest = await db()
    .selectDistinctOn([datasets.name], { name: datasets.name, splits: datasetVersions.splits })
    .from(datasets)
    .innerJoin(datasetVersions, eq(datasetVersions.datasetId, datasets.id))
    .where(
      and(eq(datasets.closeHold, false), notInArray(datasets.id, heldIds), notInArray(datasets.id, ofSets)),
    )
    .orderBy(asc(datasets.name), desc(datasetVersions.number));
  return newest.flatMap(({ name, splits }) => {
    const split = trainingSplit(splits);
    const kind = split && kindOfColumns(split.columns);
    return kind ? { type: "dataset" as const, name, kind, size: counted(split.rows, "row") } : [];
  });
}

export const listSources = operation("training:manage")
  .route({ method: "GET", path: "/training-sources", summary: "List what a training set can be made of" })
  .output(z.array(sourceChoice))
  .handler(async () => {
    const [pairs, texts, imported] = await Promise.all([
      pairChoices(),
      db()
        .select({ name: corpora.name, size: count() })
        .from(corpora)
        .innerJoin(corpusDocuments, eq(corpusDocuments.corpusId, corpora.id))
        .where(usableDocument)
        .groupBy(corpora.name)
        .orderBy(corpora.name),
      importedChoices(),
    ]);
    return [
      ...pairs,
      ...imported,
      ...texts.map(
        ({ name, size }) =>
          ({ type: "corpus", kind: "text", name, size: counted(size, "document") }) as const,
      ),
    ];
  });
