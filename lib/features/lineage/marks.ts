import { eq, inArray, type SQL } from "drizzle-orm";
import { type Database, db } from "@/db/client";
import { runs } from "@/db/schema/evaluations";
import { taskOverlaps } from "@/db/schema/lineage";
import { promptSets } from "@/db/schema/tasks";
import { VERDICT_WORDING } from "@/lib/core/scoring/display";
import type { Verdict } from "@/lib/core/scoring/summary";
import { figure } from "@/lib/core/text/numbers";
import { readAncestry } from "./ancestry";

interface Scored {
  modelId: string;
  taskVersionId: string;
}

type Overlap = typeof taskOverlaps.$inferSelect;
export type Pair = Pick<Overlap, "versionId" | "taskVersionId">;

const keyOf = ({ versionId, taskVersionId }: Pair) => `${versionId} ${taskVersionId}`;

/** For each score, its task paired with each piece of its model's training data, and what is known of the pair. */
async function pairsOf(on: Database, scores: Scored[]): Promise<(Pair & Partial<Overlap>)[][]> {
  const lessonsOf = scores.length > 0 ? await readAncestry(on) : undefined;
  const pairs = scores.map(({ modelId, taskVersionId }) =>
    (lessonsOf?.(modelId) ?? []).map(({ versionId }) => ({ versionId, taskVersionId })),
  );
  const versionIds = [...new Set(pairs.flat().map(({ versionId }) => versionId))];
  if (versionIds.length === 0) return pairs;
  const stored = await on.select().from(taskOverlaps).where(inArray(taskOverlaps.versionId, versionIds));
  const known = new Map(stored.map((overlap) => [keyOf(overlap), overlap]));
  return pairs.map((ofScore) => ofScore.map((pair) => known.get(keyOf(pair)) ?? pair));
}

function marksOf(overlaps: Partial<Overlap>[]): Verdict[] {
  const mark = (kind: Verdict["kind"], evidence = "") => ({
    kind,
    message: evidence + VERDICT_WORDING[kind].meaning,
  });
  const found = (kind: Verdict["kind"], what: "questions" | "documents", label: string) => {
    const counts = overlaps.flatMap((overlap) => overlap[what] || []);
    // Two sets may hold the same ones, so their counts do not add up.
    const count = `${counts.length > 1 ? "at least " : ""}${figure(Math.max(...counts))}`;
    return counts.length > 0 ? [mark(kind, `${label} ${count} of the task's ${what}. `)] : [];
  };
  return [
    ...found("contaminated", "questions", "Contaminated: the training data quotes"),
    ...found("source_documents", "documents", "The training data draws on"),
    ...(overlaps.some(({ questions }) => questions === undefined) ? [mark("overlap_unchecked")] : []),
  ];
}

/** Adds the marks that training leaves on each score. It reads only what the checks have stored. */
export async function withMarks<Score>(scores: Score[], about: (score: Score) => Scored) {
  const pairs = await pairsOf(db(), scores.map(about));
  return scores.map((score, at) => ({ ...score, marks: pairs[at]?.length ? marksOf(pairs[at]) : [] }));
}

/** The pairs that some run needs, and that have not been checked. `ofRuns` is a condition on `runs`. */
export async function uncheckedPairs(on: Database, ofRuns?: SQL): Promise<Pair[]> {
  const scores = await on
    .selectDistinct({ modelId: runs.modelId, taskVersionId: promptSets.taskVersionId })
    .from(runs)
    .innerJoin(promptSets, eq(promptSets.id, runs.promptSetId))
    .where(ofRuns);
  const open = (await pairsOf(on, scores)).flat().filter(({ questions }) => questions === undefined);
  return [...new Map(open.map((pair) => [keyOf(pair), pair])).values()];
}
