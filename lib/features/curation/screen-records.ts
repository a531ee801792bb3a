import { db } from "@/db/client";
import { readAhead } from "@/db/read-ahead";
import { sum } from "@/lib/core/collections";
import { cellOf, createFilter, type Row } from "@/lib/core/curation/filters";
import { type Breakdown, type Recipe, removalLines } from "@/lib/core/curation/recipe";
import { Refusal } from "@/lib/core/errors";
import { figure } from "@/lib/core/text/numbers";
import { readRows } from "@/lib/features/datasets";
import type { StepContext } from "@/lib/platform/jobs/job-kind";
import { type FoundCuration, splitOf } from "./find-curation";

const MOST_LABELS = 100;
const LONGEST_LABEL = 200;
const DROPPED = -1;

export type Screening = Omit<Breakdown, "topics">;

/** Refuses a selection that the records left by the filters cannot give. */
export function requireEnough({ read, removed, labels }: Screening, recipe: Recipe): void {
  const left = read - sum(Object.values(removed));
  if (recipe.size > left) {
    const counts = removalLines(removed, recipe.filters).flatMap(([reason, count]) =>
      count > 0 ? `${reason}: ${figure(count)}.` : [],
    );
    const problem = `The filters leave ${figure(left)} of ${figure(read)} records, fewer than the ${figure(recipe.size)} asked for.`;
    const fix =
      left > 0 ? "Ask for fewer, or turn a filter off." : "Choose another column, or turn a filter off.";
    throw new Refusal("invalid", [problem, ...counts, fix].join(" "));
  }
  if (recipe.balanceLabels && !labels) {
    const problem = `The column "${recipe.label}" has over ${MOST_LABELS} different values, too many to balance.`;
    throw new Refusal("invalid", `${problem} Name a column of labels.`);
  }
}

/** Reads the whole split once. `labelOfRow` is a place in `labels`, 0 without them, or -1 for a dropped row. */
export async function screenRecords(found: FoundCuration, { signal, report }: StepContext) {
  const { recipe } = found.curation;
  const read = splitOf(found).rows;
  const reasonToDrop = createFilter(recipe, read);
  const removed = { empty: 0, blanks: 0, nonAscii: 0, duplicates: 0 };
  const seen = new Map<string, number>();
  function labelOf(row: Row): number {
    if (recipe.label === null || seen.size > MOST_LABELS) return 0;
    const label = cellOf(row, recipe.label).trim().slice(0, LONGEST_LABEL);
    if (!seen.has(label)) seen.set(label, seen.size);
    return seen.get(label) as number;
  }

  const asSeen = new Int8Array(read);
  let done = 0;
  for await (const page of readAhead(readRows(db(), found.version, recipe.split))) {
    signal.throwIfAborted();
    for (const json of page) {
      const row: Row = JSON.parse(json);
      const reason = reasonToDrop(row);
      if (reason) removed[reason]++;
      asSeen[done++] = reason ? DROPPED : labelOf(row);
    }
    report({ stage: "Filtering", unit: "records", done, total: read });
  }

  const usable = recipe.label !== null && seen.size <= MOST_LABELS;
  const labels = usable ? [...seen.keys()].sort(new Intl.Collator("en", { numeric: true }).compare) : null;
  const places = [...seen.keys()].map((label) => labels?.indexOf(label));
  const screening: Screening = { read, removed, labels };
  requireEnough(screening, recipe);
  return {
    screening,
    labelOfRow: asSeen.map((label) => (label === DROPPED ? DROPPED : (places[label] ?? 0))),
  };
}
