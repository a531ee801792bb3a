import { and, desc, eq, gt, isNull, sql } from "drizzle-orm";
import { z } from "zod";
import { type Database, db } from "@/db/client";
import { storable } from "@/db/rows";
import { preferencePairs } from "@/db/schema/chat";
import { datasets, datasetVersions } from "@/db/schema/datasets";
import { type Actor, userIdOf } from "@/lib/core/access/actor";
import { Refusal } from "@/lib/core/errors";
import {
  findVersion,
  readRows,
  revealQuestions,
  type StoredData,
  storeVersion,
} from "@/lib/features/datasets";
import { readTaskData } from "@/lib/features/tasks";
import { recordAudit } from "@/lib/platform/audit";
import { operation } from "@/lib/platform/operation";
import { Download, download } from "@/lib/platform/transfer";
import { PREFERENCES_ORIGIN, preferenceVersion } from "./schemas";

const SPLIT = "train";
const PAGE_ROWS = 500;

/** A condition on `datasets` and `dataset_versions`. */
function madeBy(actor: Actor) {
  const owned = actor.kind === "user" ? eq(datasets.ownerId, actor.id) : isNull(datasets.ownerId);
  return and(owned, eq(datasetVersions.origin, PREFERENCES_ORIGIN));
}

function summarize({ dataset: { id, name }, version }: StoredData) {
  const rows = version.splits[0]?.rows ?? 0;
  return { id, name, version: version.number, rows, createdAt: version.createdAt.toISOString() };
}

async function* pairLines(tx: Database): AsyncGenerator<string[]> {
  for (let after: number | undefined = 0; after !== undefined; ) {
    const page: { id: number; line: string }[] = await tx
      .select({ id: preferencePairs.id, line: sql<string>`${preferencePairs.pair}` })
      .from(preferencePairs)
      .where(gt(preferencePairs.id, after))
      .orderBy(preferencePairs.id)
      .limit(PAGE_ROWS);
    yield page.map(({ line }) => line);
    after = page.at(-1)?.id;
  }
}

export const listPreferences = operation("preferences:build")
  .route({
    method: "GET",
    path: "/preference-datasets",
    summary: "Count the pairs, and list your preference datasets",
  })
  .output(z.object({ pairs: z.int(), versions: z.array(preferenceVersion) }))
  .handler(async ({ context: { actor } }) => {
    const made = await db()
      .select({ dataset: datasets, version: datasetVersions })
      .from(datasetVersions)
      .innerJoin(datasets, eq(datasets.id, datasetVersions.datasetId))
      .where(madeBy(actor))
      .orderBy(desc(datasetVersions.id));
    return { pairs: await db().$count(preferencePairs), versions: made.map(summarize) };
  });

export const buildPreferences = operation("preferences:build")
  .route({
    method: "POST",
    path: "/preference-datasets",
    summary: "Store all votes and corrections as a dataset version of {prompt, chosen, rejected} rows",
  })
  .input(
    z.object({ name: z.string().trim().min(1, "Enter a name.").max(120, "Use at most 120 characters.") }),
  )
  .output(preferenceVersion)
  .handler(async ({ input, context: { actor } }) => {
    // A task finds its data by name, and a trainer must not be able to supply it.
    const awaited = (await readTaskData()).wanted.includes(input.name);
    return db().transaction(async (tx) => {
      if ((await tx.$count(preferencePairs)) === 0) {
        throw new Refusal(
          "conflict",
          "There are no pairs yet. They come from testers' votes and corrections.",
        );
      }
      const dataset = { name: storable(input.name), closeHold: false, ownerId: userIdOf(actor) };
      const [fresh] = await tx.insert(datasets).values(dataset).onConflictDoNothing().returning();
      if (fresh ? awaited : !(await findVersion(and(eq(datasets.name, dataset.name), madeBy(actor)), tx))) {
        throw new Refusal("conflict", "Another dataset has this name. Choose another.", {
          details: { field: "name" },
        });
      }
      const splits = [{ name: SPLIT, rows: () => pairLines(tx) }];
      const stored = summarize(await storeVersion(tx, { dataset, origin: PREFERENCES_ORIGIN, splits }));
      const details = { version: stored.version, rows: stored.rows };
      await recordAudit(tx, actor, { action: "dataset.preferences", object: stored, details });
      return stored;
    });
  });

export const exportPreferences = operation("preferences:build")
  .route({
    method: "GET",
    path: "/preference-datasets/{id}/versions/{version}",
    summary: "Download your preference dataset as JSON Lines",
  })
  .input(z.object({ id: z.uuid(), version: z.int().min(1).max(1_000_000) }))
  .output(download)
  .handler(async ({ input, context: { actor } }) => {
    const wanted = and(eq(datasets.id, input.id), eq(datasetVersions.number, input.version));
    const found = await findVersion(and(wanted, madeBy(actor)));
    if (!found) throw new Refusal("not_found", "You have made no such preference dataset.");
    const { dataset, version } = found;
    await revealQuestions(actor, dataset, "export", { through: "preferences", version: version.number });
    async function* lines() {
      for await (const rows of readRows(db(), version, SPLIT)) yield `${rows.join("\n")}\n`;
    }
    const name = `preferences-${version.number}.jsonl`;
    return new Download({ name, type: "application/jsonl" }, lines());
  });
