import { and, eq } from "drizzle-orm";
import { db } from "@/db/client";
import { jobs } from "@/db/schema/jobs";
import { trainingSets } from "@/db/schema/training-sets";
import { Refusal } from "@/lib/core/errors";
import { seededRandom } from "@/lib/core/stats/random";
import { drawGroups, portionSizes, shuffle } from "@/lib/core/training-data/mix";
import type { Recipe, Report } from "@/lib/core/training-data/recipe";
import { storeVersion } from "@/lib/features/datasets";
import { counted } from "@/lib/features/datasets/schemas";
import { recordAudit } from "@/lib/platform/audit";
import type { JobKind, StepContext } from "@/lib/platform/jobs/job-kind";
import { isLiveJob } from "@/lib/platform/jobs/lifecycle";
import { type CleanRow, cleanRows } from "./clean-rows";
import { openSources } from "./open-sources";
import { removalLines, SPLITS } from "./schemas";
import { openSpool, type Spool } from "./spool";

const BATCH_ROWS = 1000;
const CHARACTERS_PER_TOKEN = 4;

function mixRows({ sources, seed, validationPercent }: Recipe, usable: CleanRow[][]) {
  const random = seededRandom(seed);
  const taken = portionSizes(
    sources.map((source, place) => ({ ...source, usable: usable[place]?.length ?? 0 })),
  );
  const rows = shuffle(
    usable.flatMap((ofSource, place) => shuffle(ofSource, random).slice(0, taken[place])),
    random,
  );
  const groups = rows.map(({ group }) => group);
  // Drawn apart, or the many small groups of imported rows would fill the split before any document.
  const documents = groups.filter((group) => group >= 0);
  const [ofDocuments, ofPrompts] = [documents, groups.filter((group) => group < 0)].map((pool) =>
    drawGroups(pool, validationPercent / 100, random),
  );
  const validates = ({ group }: CleanRow) => (group >= 0 ? ofDocuments : ofPrompts)?.has(group);
  const notes = sources.flatMap(({ name, count = 1 }, place) => {
    const left = usable[place]?.length ?? 0;
    return left < count ? `"${name}" has ${counted(left, "row")} left after the checks.` : [];
  });
  if (validationPercent > 0 && documents.length > 0 && ofDocuments?.size === 0)
    notes.push("There is only one document, so none of it was set aside for validation.");
  return { taken, notes, train: rows.filter((row) => !validates(row)), validation: rows.filter(validates) };
}

function noRowsLeft(notes: string[], removed: Report["removed"]): Refusal {
  const counts = removalLines({ removed }).flatMap(([reason, count]) =>
    count > 0 ? `${reason}: ${count}.` : [],
  );
  return new Refusal("invalid", ["The set would be empty.", ...notes, ...counts].join(" "));
}

async function build(set: typeof trainingSets.$inferSelect, spool: Spool, context: StepContext) {
  const { id, name, recipe } = set;
  const { opened } = await openSources(recipe.sources);
  const { cleaned, removed, gate } = await cleanRows(opened, recipe.ownName, spool, context);
  const mixed = mixRows(
    recipe,
    cleaned.map(({ rows }) => rows),
  );
  const { train, validation, taken, notes } = mixed;
  if (train.length === 0) throw noRowsLeft(notes, removed);
  const characters = train.concat(validation).reduce((total, row) => total + row.characters, 0);
  const report: Report = {
    sources: cleaned.map(({ read }, place) => ({
      version: opened[place]?.version ?? null,
      read,
      taken: taken[place] ?? 0,
    })),
    ...{ removed, gate, notes, train: train.length, validation: validation.length },
    tokens: Math.ceil(characters / CHARACTERS_PER_TOKEN),
  };
  const splits = SPLITS.filter((split) => mixed[split].length > 0).map((split) => ({
    name: split,
    async *rows() {
      for (let from = 0; from < mixed[split].length; from += BATCH_ROWS)
        yield mixed[split].slice(from, from + BATCH_ROWS).map((row) => spool.read(row.id));
    },
  }));
  const total = train.length + validation.length;
  await db().transaction(async (tx) => {
    const { version } = await storeVersion(tx, {
      dataset: {
        name: `${name} (training set ${id.slice(0, 8)})`,
        closeHold: false,
        ownerId: context.job.createdBy,
      },
      origin: `The training set ${name}`,
      splits,
      signal: context.signal,
      onRows: (done) => context.report({ stage: "Storing the set", unit: "rows", done, total }),
    });
    const live = await tx
      .select({ id: jobs.id })
      .from(jobs)
      .where(and(eq(jobs.id, id), isLiveJob))
      .for("no key update");
    if (live.length === 0) throw new Refusal("conflict", "The build was cancelled.");
    await tx.update(trainingSets).set({ versionId: version.id, report }).where(eq(trainingSets.id, id));
    const details = { rows: total, hash: version.hash, closeHoldMatches: gate.closeHold.rows };
    const builder = { kind: "other", name: set.createdBy } as const;
    await recordAudit(tx, builder, { action: "training-set.store", object: { id, name }, details });
  });
}

/** A set appears in one transaction, so all the work is in the plan, and a crash only starts it again. */
export const buildJob: JobKind = {
  async plan(context) {
    const [set] = await db().select().from(trainingSets).where(eq(trainingSets.id, context.job.id));
    if (set?.versionId === null) {
      const spool = openSpool();
      await build(set, spool, context).finally(spool.close);
    }
    return { batches: [], stage: { stage: "Done" } };
  },
  step: async () => "finished",
};
