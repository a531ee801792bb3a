import { and, eq, isNotNull } from "drizzle-orm";
import { db } from "@/db/client";
import { datasets } from "@/db/schema/datasets";
import { answers, runs } from "@/db/schema/evaluations";
import { questions, taskVersions } from "@/db/schema/tasks";
import { OPERATOR } from "@/lib/core/access/actor";
import type { Question } from "@/lib/core/harness/question";
import { type Ballot, NO_VOTE } from "@/lib/core/review/consensus";
import type { ReviewedQuestion } from "@/lib/core/review/suspect";
import { askTheSame, optionsOf } from "@/lib/core/review/task-rows";
import { matchRows } from "@/lib/features/datasets";
import { type FoundRun, findRuns } from "@/lib/features/evaluations";
import { findRows, type ReviewedTask, rowsOf } from "./reviewed-task";

/** Each model's latest complete closed-book run of the task, on any version of its data. A whole run beats a sample. */
export async function findVoters({ definition, dataset }: ReviewedTask): Promise<FoundRun[]> {
  if (definition.scoring.outputType !== "multiple_choice") return [];
  const ofTask = and(eq(taskVersions.taskName, definition.name), eq(datasets.id, dataset.id));
  const completed = await findRuns(OPERATOR, and(ofTask, eq(runs.status, "completed")));
  const whole = ({ run }: FoundRun) => Number(run.sampleSize === null);
  const bestLast = completed
    .filter(
      ({ task, promptSet }) => task.definition.scoredSplit === definition.scoredSplit && !promptSet.retrieval,
    )
    .sort((a, b) => whole(a) - whole(b) || Number(a.run.finishedAt) - Number(b.run.finishedAt));
  return [...new Map(bestLast.map((found) => [found.run.modelId, found])).values()].sort(
    (a, b) => a.run.id - b.run.id,
  );
}

/** By a row's position in an earlier version: its place in `reviewed`, unless it was retired or reworded. */
async function placesFrom(versionId: number, task: ReviewedTask, reviewed: ReviewedQuestion[]) {
  const { positions, changed } = await matchRows(versionId, task.version.id, task.definition.scoredSplit);
  const placeAt = new Map(reviewed.map(({ position }, place) => [position, place]));
  const places = positions.map((position) => placeAt.get(position) ?? -1);
  const rows = rowsOf(task);
  for (const { position, data } of await findRows(db(), task, "position", changed, versionId)) {
    const [was, now] = [rows.tryRead(rows.parse(data)), reviewed[places[position] ?? -1]];
    if (!was || !now || !askTheSame(was, now)) places[position] = -1;
  }
  return places;
}

/** By position: what each answer of a prompt set stands for. Options are matched by text, as they may be shuffled. */
async function readMeanings(
  { run, task }: FoundRun,
  reviewedTask: ReviewedTask,
  reviewed: ReviewedQuestion[],
) {
  const places = await placesFrom(task.datasetVersionId, reviewedTask, reviewed);
  const asked = await db()
    .select({ position: questions.position, details: questions.details })
    .from(questions)
    .where(and(eq(questions.promptSetId, run.promptSetId), eq(questions.variant, 0)));
  return new Map(
    asked.flatMap(({ position, details }) => {
      const place = places[position] ?? -1;
      const options = reviewed[place]?.options;
      if (!options) return [];
      const wording: Pick<Question, "choices" | "options"> = JSON.parse(details);
      const votes = optionsOf(wording).map((text, shown) =>
        options[shown] === text ? shown : options.indexOf(text),
      );
      return [[position, { place, choices: wording.choices ?? [], votes }] as const];
    }),
  );
}

export async function readBallots(
  task: ReviewedTask,
  reviewed: ReviewedQuestion[],
  voters: FoundRun[],
): Promise<Ballot[]> {
  const ballots: Ballot[] = [];
  for (const setId of new Set(voters.map(({ run }) => run.promptSetId))) {
    const ofSet = voters.filter(({ run }) => run.promptSetId === setId);
    const meanings = await readMeanings(ofSet[0] as FoundRun, task, reviewed);
    for (const { run } of ofSet) {
      const given = await db()
        .select({ position: answers.position, answer: answers.answer })
        .from(answers)
        .where(and(eq(answers.runId, run.id), eq(answers.variant, 0), isNotNull(answers.answer)));
      const ballot = new Int16Array(reviewed.length).fill(NO_VOTE);
      for (const { position, answer } of given) {
        const meaning = meanings.get(position);
        if (meaning) ballot[meaning.place] = meaning.votes[meaning.choices.indexOf(answer ?? "")] ?? NO_VOTE;
      }
      ballots.push(ballot);
    }
  }
  return ballots;
}
