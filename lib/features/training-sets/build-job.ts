import { eq } from "drizzle-orm";
import { db } from "@/db/client";
import { trainingSets } from "@/db/schema/training-sets";
import { Refusal } from "@/lib/core/errors";
import type { StageData } from "@/lib/core/recipes/recipe";
import { seededRandom, shuffle } from "@/lib/core/stats/random";
import { counted } from "@/lib/core/text/numbers";
import { drawGroups, portionSizes } from "@/lib/core/training-data/mix";
import type { Recipe, Report } from "@/lib/core/training-data/recipe";
import { inOneStep, type StepContext } from "@/lib/platform/jobs/job-kind";
import { type CleanRow, cleanRows } from "./clean-rows";
import { copyClean } from "./copy-clean";
import { openSources } from "./open-sources";
import { removalLines } from "./schemas";
import { openSpool, type Spool } from "./spool";
import { storeSet } from "./store-set";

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
  const { recipe } = set;
  const { opened } = await openSources(recipe.sources);
  const { cleaned, removed, gate } = await cleanRows(opened, recipe.ownName, spool, context);
  const mixed = mixRows(
    recipe,
    cleaned.map(({ rows }) => rows),
  );
  const { train, validation, taken } = mixed;
  const notes = [...opened.flatMap((source) => source.note?.() ?? []), ...mixed.notes];
  if (train.length === 0) throw noRowsLeft(notes, removed);
  const sources = cleaned.map(({ read }, place) => ({
    version: opened[place]?.version ?? null,
    read,
    taken: taken[place] ?? 0,
  }));
  const report = { sources, removed, gate, notes };
  await storeSet(set, { rows: { train, validation }, spool, report }, context);
}

/** A set appears in one transaction, so all the work is in the plan, and a crash only starts it again. */
export const buildJob = inOneStep(async (context) => {
  const [set] = await db().select().from(trainingSets).where(eq(trainingSets.id, context.job.id));
  if (set?.versionId === null) {
    const spool = openSpool();
    const { cleans } = context.job.input as { cleans?: StageData };
    const building = cleans ? copyClean(set, cleans, spool, context) : build(set, spool, context);
    await building.finally(spool.close);
  }
});
