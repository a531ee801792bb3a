import type { trainingSets } from "@/db/schema/training-sets";
import { Refusal } from "@/lib/core/errors";
import type { StageData } from "@/lib/core/recipes/recipe";
import { counted } from "@/lib/core/text/numbers";
import { charactersOf } from "@/lib/core/training-data/example";
import { visitRows } from "@/lib/features/lineage";
import type { StepContext } from "@/lib/platform/jobs/job-kind";
import { findTrainingData } from "./find-data";
import { openGate } from "./gate";
import type { Spool } from "./spool";
import { type SetRows, storeSet } from "./store-set";

const NONE_REMOVED = { unusable: 0, maker: 0, exact: 0, near: 0, contaminated: 0 };

/** Builds a set from the rows of other data that pass today's gate, in their order and splits. */
export async function copyClean(
  set: typeof trainingSets.$inferSelect,
  original: StageData,
  spool: Spool,
  context: StepContext,
) {
  const data = await findTrainingData(original);
  const gate = await openGate(context);
  const rows: SetRows = { train: [], validation: [] };
  const taken = new Map<string, number>();
  let [id, stopped] = [0, 0];
  await visitRows(data, context, (row, split) => {
    if (gate.stopsRow(row)) return void stopped++;
    spool.add(JSON.stringify(row));
    const { source, documentId: group = -1 } = row.origin;
    rows[split as keyof SetRows].push({ id: id++, group, characters: charactersOf(row) });
    taken.set(source, (taken.get(source) ?? 0) + 1);
  });
  if (rows.train.length === 0)
    throw new Refusal("invalid", `Every row of "${data.name}" quotes an evaluation question.`);
  const before = data.set?.report;
  const removed = before?.removed ?? NONE_REMOVED;
  const report = {
    sources: set.recipe.sources.map(({ type, name }, place) => ({
      ...(before?.sources[place] ?? { version: data.version.number, read: id + stopped }),
      taken: taken.get(`${type}:${name}`) ?? 0,
    })),
    removed: { ...removed, contaminated: removed.contaminated + stopped },
    gate: gate.findings,
    notes: [`This is "${data.name}" without ${counted(stopped, "row")} that the gate has stopped since.`],
  };
  await storeSet(set, { rows, spool, report }, context);
}
