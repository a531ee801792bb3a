import { and, asc, desc, eq, ilike, inArray, type SQL, sql } from "drizzle-orm";
import { db } from "@/db/client";
import { inKeyOrder } from "@/db/key-order";
import { containing, storable } from "@/db/rows";
import { answers } from "@/db/schema/evaluations";
import { questions } from "@/db/schema/tasks";
import { withoutAddresses } from "@/lib/core/access/server-addresses";
import { promptsFor } from "@/lib/core/scoring/prompts";
import type { Reply } from "@/lib/core/scoring/reply";
import { validTokens } from "@/lib/core/scoring/top-five";
import type { FoundRun } from "@/lib/features/evaluations";
import { withPrefixes } from "@/lib/features/tasks";
import type { AnswerFilter, AuditedAnswer } from "./schemas";

export interface AnswerPage extends AnswerFilter {
  after?: string;
  before?: string;
  /** Only these rows, with their options as written. */
  positions?: number[];
  limit: number;
}

function beyond(key: string | undefined, comparison: ">" | "<"): SQL | undefined {
  if (!key) return undefined;
  const [position, variant] = key.split(".").map(Number);
  const past = (table: typeof answers | typeof questions) =>
    sql`(${table.position}, ${table.variant}) ${sql.raw(comparison)} (${position}, ${variant})`;
  // Said of both tables, so that either index can start at the page.
  return and(past(answers), past(questions));
}

function matching({ state, subject, text, positions }: AnswerPage): SQL | undefined {
  return and(
    positions && and(inArray(answers.position, positions), eq(answers.variant, 0)),
    state && eq(answers.state, state),
    subject ? eq(questions.subject, storable(subject)) : undefined,
    text ? ilike(questions.text, containing(text)) : undefined,
  );
}

/** One page of a run's answers in the order of the rows, with their prompts. It checks no rights. */
export async function readAnswers(found: FoundRun, page: AnswerPage): Promise<AuditedAnswer[]> {
  const { run, task, seesServers } = found;
  const direction = page.before ? desc : asc;
  const samePlace = and(eq(questions.position, answers.position), eq(questions.variant, answers.variant));
  const rows = await inKeyOrder(db(), (tx) =>
    tx
      .select({ question: questions, answer: answers })
      .from(answers)
      .innerJoin(questions, and(eq(questions.promptSetId, run.promptSetId), samePlace))
      .where(
        and(eq(answers.runId, run.id), beyond(page.after, ">"), beyond(page.before, "<"), matching(page)),
      )
      .orderBy(direction(answers.position), direction(answers.variant))
      .limit(page.limit),
  );
  if (page.before) rows.reverse();
  const asking = {
    rules: task.definition.scoring,
    layout: task.definition.layout,
    method: run.method,
    chat: run.chat,
  };
  const built = await withPrefixes(
    run.promptSetId,
    rows.map(({ question, answer }) => ({ ...question, answer })),
  );
  return built.map(({ prefix, question, row: { answer } }) => {
    const reply: Reply | null = answer.reply === null ? null : JSON.parse(answer.reply);
    const top = (reply && "top" in reply && reply.top) || [];
    const valid = validTokens(question, top);
    const shots = answer.shotsUsed ?? (answer.state === "too_long" ? 0 : prefix.examples.length);
    const { prompt, continuations } = promptsFor(asking, prefix, question, shots);
    return {
      key: `${question.position}.${question.variant}`,
      index: question.position,
      variant: question.variant,
      subject: question.subject,
      text: question.text,
      prompt,
      passages: question.retrieved ?? null,
      continuations: continuations?.map(({ continuation }) => continuation) ?? null,
      choices: question.choices,
      options: question.options ?? null,
      keys: question.keys,
      targets: question.targets,
      state: answer.state,
      answer: answer.answer,
      top: top.map((token, place) => ({ ...token, valid: valid[place] ?? false })),
      reply,
      metrics: JSON.parse(answer.metrics),
      shotsUsed: shots,
      problem: answer.problem && !seesServers ? withoutAddresses(answer.problem) : answer.problem,
    };
  });
}
