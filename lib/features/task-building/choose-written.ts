import { and, eq } from "drizzle-orm";
import { db } from "@/db/client";
import { buildBriefs } from "@/db/schema/task-building";
import { seededRandom } from "@/lib/core/stats/random";
import { balanceChoices, balancePairs } from "@/lib/core/task-building/balance";
import { spreadKeys } from "@/lib/core/task-building/forms";
import { ofBuild, quotasFor, tallyPools } from "./briefs";
import { type Build, readWordCounts } from "./find-build";
import { chooseDocuments } from "./read-sources";

/** A balanced choice of what has passed: pairs, or else exam questions. */
export async function chooseWritten(build: Build) {
  const rows = await db()
    .select()
    .from(buildBriefs)
    .where(and(ofBuild(build.id), eq(buildBriefs.state, "passed")))
    .orderBy(buildBriefs.position);
  // A document may have been held back, or given to the trainers, while the models wrote.
  const usable = new Set((await chooseDocuments(build)).map(({ documentId }) => documentId));
  const passed = rows.flatMap(({ item, brief: { passage }, verdict }) =>
    item && usable.has(passage.documentId) ? { ...item, passage, verdict: verdict ?? "" } : [],
  );
  const [counts, random] = [await readWordCounts(db(), build.id), seededRandom(build.seed)];
  const pairs = passed.filter((item) => "label" in item);
  const questions = passed.filter((item) => "stem" in item);
  return {
    pairs: balancePairs(pairs, build.size, counts, random),
    questions: spreadKeys(balanceChoices(questions, build.size, counts, random), [], random),
  };
}

/** How many more must pass in each pool: its first quota, and then more while too few can be balanced. */
export async function stillWanted(build: Build): Promise<number[]> {
  const pools = await tallyPools(db(), build);
  const first = quotasFor(build, build.size).map((quota, pool) =>
    Math.max(0, quota - (pools[pool]?.passed ?? 0)),
  );
  if (first.some(Boolean)) return first;
  const { pairs, questions } = await chooseWritten(build);
  const lacking = build.size - (build.size % pools.length) - pairs.length - questions.length;
  // Each round costs a choice among all, so none is very small.
  return quotasFor(build, lacking && Math.max(lacking, build.size / 10));
}
