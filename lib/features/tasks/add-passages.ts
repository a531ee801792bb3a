import { and, asc, eq, sql } from "drizzle-orm";
import { db } from "@/db/client";
import { column, only } from "@/db/rows";
import { promptSets, questions } from "@/db/schema/tasks";
import type { Retrieval, RetrievedPassage } from "@/lib/core/harness/retrieval";
import { withLocks } from "@/lib/platform/locks";
import type { Working } from "./load-data";
import type { PromptSet } from "./prepare-task";
import { createQuestionWriter, withPrefixes } from "./stored-questions";

export interface Retriever extends Retrieval {
  find(question: string): Promise<RetrievedPassage[]>;
}

const PAGE_ROWS = 100;
const SEARCHES_AT_ONCE = 4;

async function positionsOf({ id }: PromptSet): Promise<number[]> {
  const rows = await db()
    .select({ position: questions.position })
    .from(questions)
    .where(and(eq(questions.promptSetId, id), eq(questions.variant, 0)))
    .orderBy(asc(questions.position));
  return rows.map(({ position }) => position);
}

/** Every rotation of a question gets the passages of the question as written. */
async function retrievePage({ id }: PromptSet, positions: number[], { find }: Retriever) {
  const rows = await db()
    .select()
    .from(questions)
    .where(and(eq(questions.promptSetId, id), sql`${questions.position} = any(${column("int", positions)})`))
    .orderBy(asc(questions.position), asc(questions.variant));
  const found = new Map<number, RetrievedPassage[]>();
  const waiting = rows.filter(({ variant }) => variant === 0).values();
  const search = async () => {
    for (const { position, text } of waiting) found.set(position, await find(text));
  };
  await Promise.all(Array.from({ length: SEARCHES_AT_ONCE }, search));
  return (await withPrefixes(id, rows)).map(({ prefix, question }) => ({
    prefix,
    question: { ...question, retrieved: found.get(question.position) },
  }));
}

/** The prompt set that has a closed-book one's questions, or a sample of them, each with its passages. */
export function addPassages(
  closedBook: PromptSet,
  sample: number[] | null,
  retriever: Retriever,
  { signal, report }: Working,
): Promise<PromptSet> {
  const { id: _, ...facts } = closedBook;
  const { find: __, ...retrieval } = retriever;
  const retrievalKey = JSON.stringify([retrieval, sample?.length]);
  const same = and(
    eq(promptSets.taskVersionId, facts.taskVersionId),
    eq(promptSets.shots, facts.shots),
    eq(promptSets.rotated, facts.rotated),
    eq(promptSets.retrievalKey, retrievalKey),
  );
  const ensure = () =>
    db().transaction(async (tx) => {
      const [known] = await tx.select().from(promptSets).where(same);
      if (known) return known;
      const made = only(
        await tx
          .insert(promptSets)
          .values({ ...facts, retrieval, retrievalKey })
          .returning(),
      );
      const write = createQuestionWriter(tx, made.id);
      const positions = sample ?? (await positionsOf(closedBook));
      for (let done = 0; done < positions.length; done += PAGE_ROWS) {
        signal?.throwIfAborted();
        report?.({
          stage: `Searching ${retrieval.corpus}`,
          unit: "questions",
          done,
          total: positions.length,
        });
        await write(await retrievePage(closedBook, positions.slice(done, done + PAGE_ROWS), retriever));
      }
      return made;
    });
  return withLocks([`passages ${closedBook.id} ${retrievalKey}`], ensure, signal);
}
