import { and, eq, gt } from "drizzle-orm";
import { db } from "@/db/client";
import { storable } from "@/db/rows";
import { buildBriefs } from "@/db/schema/task-building";
import { askInLanes } from "@/lib/core/runs/lanes";
import type { Waiting } from "@/lib/core/runs/prefix-queue";
import { extendStreak, isHopeless, newStreak } from "@/lib/core/synthesis/early-stop";
import { type Assignment, generateAndJudge } from "@/lib/core/synthesis/generate-and-judge";
import { createQuota } from "@/lib/core/synthesis/quota";
import { assignExamQuestion } from "@/lib/core/task-building/exam-question";
import type { Item } from "@/lib/core/task-building/forms";
import { assignRewording } from "@/lib/core/task-building/reword";
import { loadAuthors, type Team } from "@/lib/features/synthesis";
import { createBatchWriter } from "@/lib/platform/jobs/batch-writer";
import type { StepContext, StepOutcome } from "@/lib/platform/jobs/job-kind";
import { ofBuild, type StoredBrief, storeOutcomes, tallyPools } from "./briefs";
import type { Build } from "./find-build";

const ATTEMPTS = 3;
const PAGE = 500;

async function* waitingBriefs(id: string): AsyncGenerator<(StoredBrief & Waiting)[]> {
  for (let after = -1; ; ) {
    const page = await db()
      .select()
      .from(buildBriefs)
      .where(and(ofBuild(id), eq(buildBriefs.state, "waiting"), gt(buildBriefs.position, after)))
      .orderBy(buildBriefs.position)
      .limit(PAGE);
    const last = page.at(-1);
    if (!last) return;
    yield page.map((brief) => ({ ...brief, prefixId: brief.position, prefixCost: 0, cost: 1 }));
    after = last.position;
  }
}

async function write(stored: StoredBrief, team: Team): Promise<StoredBrief> {
  const { brief } = stored;
  const assignment: Assignment<Item> =
    brief.form === "exam" ? assignExamQuestion(brief.passage) : assignRewording(brief);
  try {
    const { passed, rejections } = await generateAndJudge(assignment, team, ATTEMPTS);
    const outcome = passed && {
      state: "passed" as const,
      item: passed.draft,
      verdict: storable(passed.verdict),
    };
    return { ...stored, state: "failed", rejections: rejections.map(({ reason }) => reason), ...outcome };
  } catch (error) {
    if (!(error instanceof (await loadAuthors()).FailedRequest)) throw error;
    return { ...stored, state: "failed", rejections: ["server"] };
  }
}

/** Has the models write for one turn, until `wanted` more have passed in each pool. "Finished" means that no more will. */
export async function writeQuestions(
  build: Build,
  wanted: number[],
  team: Team,
  context: StepContext,
): Promise<StepOutcome> {
  const pools = (await tallyPools(db(), build)).map((tally, pool) => ({
    quota: createQuota(wanted[pool] ?? 0),
    streak: { ...newStreak(), ...tally },
  }));
  let wasPaused = context.job.message !== null;
  const { watchTurn, concurrencyOf } = await loadAuthors();
  const turn = await watchTurn(build.corpusId);
  const writer = createBatchWriter<StoredBrief>((batch) => storeOutcomes(build, batch));

  async function ask(stored: StoredBrief): Promise<boolean> {
    const pool = pools[stored.pool];
    if (!pool || !(await pool.quota.reserve(1))) return true;
    let outcome: StoredBrief | undefined;
    try {
      if (turn.isUsable(stored.brief.passage) && !isHopeless(pool.streak))
        outcome = await write(stored, team);
    } finally {
      pool.quota.settle(1, Number(outcome?.state === "passed"));
    }
    if (!outcome) return true;
    if (!isHopeless(pool.streak)) pool.streak = extendStreak(pool.streak, outcome.state === "passed", []);
    await writer.add(outcome);
    if (wasPaused) {
      wasPaused = false;
      await context.unpause();
    }
    return true;
  }

  const isMet = () => pools.every(({ quota }) => !quota.hasRoomFor(1));
  const isLost = () => pools.some(({ streak }) => isHopeless(streak));
  const ending = await askInLanes<StoredBrief & Waiting>(
    waitingBriefs(build.id),
    [{ concurrency: concurrencyOf(team), cachePerSlot: false, ask }],
    () => context.signal.aborted || team.isOver() || isMet() || isLost(),
  )
    .finally(turn.close)
    .finally(writer.close);
  return isLost() || (ending === "drained" && !isMet()) ? "finished" : "more";
}
