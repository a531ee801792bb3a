import { and, asc, eq, gte, lt, type SQL, sql } from "drizzle-orm";
import { db } from "@/db/client";
import { column } from "@/db/rows";
import { answers } from "@/db/schema/evaluations";
import { questions } from "@/db/schema/tasks";
import type { BuiltQuestion } from "@/lib/core/harness/question-builder";
import { promptsFor } from "@/lib/core/scoring/prompts";
import type { Reply } from "@/lib/core/scoring/reply";
import { createScorer } from "@/lib/core/scoring/score";
import { matchRows } from "@/lib/features/datasets";
import { withPrefixes } from "@/lib/features/tasks";
import { type Answer, storeAnswers } from "./answer-writer";
import type { FoundRun } from "./runs";

const PAGE_ROWS = 1000;

/** A new run, and the run on an earlier version of its data that it rescores. */
export interface RunPair {
  found: FoundRun;
  source: FoundRun;
}

const keyOf = ({ position, variant }: { position: number; variant: number }) => `${position}.${variant}`;

async function readQuestions({ run: { promptSetId } }: FoundRun, where: SQL | undefined) {
  const rows = await db()
    .select()
    .from(questions)
    .where(and(eq(questions.promptSetId, promptSetId), where))
    .orderBy(asc(questions.position));
  return withPrefixes(promptSetId, rows);
}

/** Everything that is sent for a question. A judge is also shown the question and its right answers. */
function requestFor({ run, task }: FoundRun, { prefix, question }: BuiltQuestion): string {
  const { scoring: rules, layout } = task.definition;
  const prompts = promptsFor({ rules, layout, method: run.method, chat: run.chat }, prefix, question);
  return JSON.stringify([prompts, run.judgeId && [question.text, question.targets]]);
}

async function carry(
  { found, source }: RunPair,
  unchanged: Map<string, BuiltQuestion>,
  range: SQL | undefined,
) {
  const score = createScorer(found.task.definition.scoring, found.run.method);
  const stored = await db()
    .select()
    .from(answers)
    .where(and(eq(answers.runId, source.run.id), range));
  const reused = stored.flatMap((answer): Answer[] => {
    const question = unchanged.get(keyOf(answer))?.question;
    if (!question || answer.reply === null) return [];
    const reply: Reply = JSON.parse(answer.reply);
    const scored = score(question, reply);
    return scored.state === "error"
      ? []
      : [{ question, reply, shotsUsed: answer.shotsUsed ?? undefined, ...scored }];
  });
  if (reused.length > 0) await storeAnswers(found, reused, null);
}

/**
 * Scores stored replies against the repaired questions, wherever the request is exactly what it was. The
 * pairs share their settings, their new prompt set and their earlier one.
 */
export async function reuseReplies(
  pairs: RunPair[],
  sample: number[] | null,
  onPage: (share: number) => void,
): Promise<void> {
  const { found, source } = pairs[0] as RunPair;
  const { scoredSplit } = found.task.definition;
  const { positions } = await matchRows(
    found.task.datasetVersionId,
    source.task.datasetVersionId,
    scoredSplit,
  );
  const sampled = sample ? sql`${questions.position} = any(${column("int", sample)})` : undefined;
  for (let from = 0; from < positions.length; from += PAGE_ROWS) {
    onPage(from / positions.length);
    // A repair keeps the order of the rows, so a page of them lies in one range of the earlier version.
    const were = positions.subarray(from, from + PAGE_ROWS);
    const [first = 0, last = 0] = [were[0], were.at(-1)];
    const within = (table: typeof questions | typeof answers, start: number, end: number) =>
      and(gte(table.position, start), lt(table.position, end));
    const now = await readQuestions(found, and(within(questions, from, from + PAGE_ROWS), sampled));
    if (now.length === 0) continue;
    const earlier = await readQuestions(source, within(questions, first, last + 1));
    const before = new Map(earlier.map((built) => [keyOf(built.question), built]));
    const unchanged = new Map<string, BuiltQuestion>();
    for (const built of now) {
      const key = keyOf({ ...built.question, position: positions[built.question.position] ?? -1 });
      const was = before.get(key);
      if (was && requestFor(source, was) === requestFor(found, built)) unchanged.set(key, built);
    }
    for (const pair of pairs) await carry(pair, unchanged, within(answers, first, last + 1));
  }
}
