import { eq } from "drizzle-orm";
import { z } from "zod";
import { db } from "@/db/client";
import { insertAll } from "@/db/rows";
import { datasetVersions } from "@/db/schema/datasets";
import { reviewQueues, reviewSuspects } from "@/db/schema/review";
import { Refusal } from "@/lib/core/errors";
import type { TaskDefinition } from "@/lib/core/harness/definition";
import { inRow } from "@/lib/core/harness/fields";
import { rankSuspects } from "@/lib/core/review/rank";
import type { ReviewedQuestion } from "@/lib/core/review/suspect";
import { figure } from "@/lib/core/text/numbers";
import { findVersion, readRows, requireSplit } from "@/lib/features/datasets";
import type { FoundRun } from "@/lib/features/evaluations";
import { inSlices, unguarded } from "@/lib/features/tasks";
import { recordAudit } from "@/lib/platform/audit";
import type { JobKind, StepContext } from "@/lib/platform/jobs/job-kind";
import { startJob } from "@/lib/platform/jobs/lifecycle";
import { withLocks } from "@/lib/platform/locks";
import { operation } from "@/lib/platform/operation";
import { findVoters, readBallots } from "./read-ballots";
import { definitionHash, findReviewedTask, type ReviewedTask, rowsOf } from "./reviewed-task";
import { byTask } from "./schemas";

/** All of a task's questions are held in memory while they are ranked. */
const MOST_ROWS = 250_000;

interface RankInput {
  definition: TaskDefinition;
  versionId: number;
}

/** The stored ranking, if it is of this version of the task. */
export async function findRanking(task: ReviewedTask, voters: FoundRun[]) {
  const [queue] = await db()
    .select()
    .from(reviewQueues)
    .where(eq(reviewQueues.taskName, task.definition.name));
  if (queue?.datasetVersionId !== task.version.id || queue.definitionHash !== definitionHash(task))
    return null;
  const current = queue.runIds.join() === voters.map(({ run }) => run.id).join();
  return { questions: queue.questions, models: queue.runIds.length, current };
}

async function readQuestions(
  task: ReviewedTask,
  { signal, report }: StepContext,
): Promise<ReviewedQuestion[]> {
  const { name, scoredSplit } = task.definition;
  const rows = rowsOf(task);
  const read = (json: string, position: number) =>
    inRow(`split "${scoredSplit}" in ${name}`, position, () => rows.read(rows.parse(json), position));
  const total = requireSplit(task.version, scoredSplit).rows;
  const all: (ReviewedQuestion | null)[] = [];
  for await (const slice of inSlices(readRows(db(), task.version, scoredSplit), read, unguarded)) {
    signal.throwIfAborted();
    all.push(...slice);
    report({ stage: "Looking for suspect questions", unit: "questions", done: all.length, total });
  }
  return all.filter((question) => question !== null);
}

async function rankTask(task: ReviewedTask, context: StepContext): Promise<void> {
  const voters = await findVoters(task);
  if ((await findRanking(task, voters))?.current) return;
  const questions = await readQuestions(task, context);
  const suspects = rankSuspects(questions, await readBallots(task, questions, voters));
  const taskName = task.definition.name;
  const rows = suspects.map((suspect, rank) => ({
    ...suspect,
    taskName,
    rank,
    kinds: suspect.reasons.map(({ kind }) => kind),
  }));
  await db().transaction(async (tx) => {
    await tx.delete(reviewQueues).where(eq(reviewQueues.taskName, taskName));
    await tx.insert(reviewQueues).values({
      taskName,
      datasetVersionId: task.version.id,
      definitionHash: definitionHash(task),
      runIds: voters.map(({ run }) => run.id),
      questions: questions.length,
    });
    await insertAll(tx, reviewSuspects, rows);
  });
}

export const rankJob: JobKind = {
  plan: async () => ({ batches: [{ key: "rank" }], stage: { stage: "Looking for suspect questions" } }),
  async step(_, context) {
    const { definition, versionId } = context.job.input as RankInput;
    const data = await findVersion(eq(datasetVersions.id, versionId));
    if (!data) throw new Refusal("conflict", `The data of "${definition.name}" was deleted.`);
    await withLocks(
      [`review ${definition.name}`],
      () => rankTask({ ...data, definition }, context),
      context.signal,
    );
    return "finished";
  },
};

export const rank = operation("datasets:manage")
  .route({ method: "POST", path: "/tasks/{name}/review/ranking", summary: "Rank a task's suspect questions" })
  .input(byTask)
  .output(z.object({ jobId: z.uuid().nullable().describe("Null when the ranking is current") }))
  .handler(async ({ input: { name }, context }) => {
    const task = await findReviewedTask(context.actor, name);
    const { definition, version } = task;
    if (requireSplit(version, definition.scoredSplit).rows > MOST_ROWS) {
      const most = figure(MOST_ROWS);
      throw new Refusal(
        "too_large",
        `The review queue takes up to ${most} questions. Review a smaller selection.`,
      );
    }
    if ((await findRanking(task, await findVoters(task)))?.current) return { jobId: null };
    return db().transaction(async (tx) => {
      const input: RankInput = { definition, versionId: version.id };
      const { id } = await startJob(tx, context, "rank-suspects", input);
      await recordAudit(tx, context.actor, { action: "review.rank", object: { id: name, name } });
      return { jobId: id };
    });
  });
