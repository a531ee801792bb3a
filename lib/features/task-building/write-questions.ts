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
import { ofBuild, passedByPool, quotasOf, type StoredBrief, storeOutcomes, tallyWriting } from "./briefs";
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

/** Has the models write for one turn. They are finished when enough have passed, or no more will. */
export async function writeQuestions(build: Build, team: Team, context: StepContext): Promise<StepOutcome> {
  const earlier = await passedByPool(db(), build);
  const quotas = quotasOf(build).map((wanted, pool) => createQuota(wanted - (earlier[pool] ?? 0)));
  const { tried, passed } = await tallyWriting(build.id);
  let streak = { ...newStreak(), settled: tried, passed };
  let wasPaused = context.job.message !== null;
  const { watchTurn, concurrencyOf } = await loadAuthors();
  const turn = await watchTurn(build, team);
  const writer = createBatchWriter<StoredBrief>((batch) => storeOutcomes(build, batch));

  async function ask(stored: StoredBrief): Promise<boolean> {
    const quota = quotas[stored.pool];
    if (!(await quota?.reserve(1))) return true;
    let outcome: StoredBrief | undefined;
    try {
      if (turn.isUsable(stored.brief.passage)) outcome = await write(stored, team);
    } finally {
      quota?.settle(1, Number(outcome?.state === "passed"));
    }
    if (!outcome) return true;
    if (!isHopeless(streak)) streak = extendStreak(streak, outcome.state === "passed", []);
    await writer.add(outcome);
    if (wasPaused) {
      wasPaused = false;
      await context.unpause();
    }
    return true;
  }

  const isOver = () => quotas.every((quota) => !quota.hasRoomFor(1)) || isHopeless(streak);
  const ending = await askInLanes<StoredBrief & Waiting>(
    waitingBriefs(build.id),
    [{ concurrency: concurrencyOf(team), cachePerSlot: false, ask }],
    () => context.signal.aborted || turn.isOver() || isOver(),
  )
    .finally(turn.close)
    .finally(writer.close);
  return ending === "drained" || isOver() ? "finished" : "more";
}
