import { setImmediate as nextTurn } from "node:timers/promises";
import { and, arrayContains, eq, inArray, type SQL, sql } from "drizzle-orm";
import { db } from "@/db/client";
import { column } from "@/db/rows";
import { reviewSuspects } from "@/db/schema/review";
import type { Actor } from "@/lib/core/access/actor";
import { RowEditor } from "@/lib/core/review/row-editor";
import { REASON_KINDS } from "@/lib/core/review/suspect";
import type { TaskRows } from "@/lib/core/review/task-rows";
import { isOwner, revealQuestions } from "@/lib/features/datasets";
import { findRun } from "@/lib/features/evaluations";
import { waitingDrafts } from "@/lib/features/task-building";
import { createGuard } from "@/lib/features/tasks";
import { operation } from "@/lib/platform/operation";
import { type Decision, readDecisions } from "./decisions";
import { findRanking } from "./rank-suspects";
import { findVoters } from "./read-ballots";
import { findReviewedTask, findRows, type ReviewedTask, rowsOf } from "./reviewed-task";
import {
  PAGE_SIZE,
  type QueueRequest,
  queueRequest,
  type ReviewItem,
  type ReviewQueue,
  reviewQueue,
} from "./schemas";

interface Row {
  rowId: number;
  position: number | null;
  data: string;
}

function describeRow(
  rows: TaskRows,
  row: Row,
  decision: Decision | undefined,
): Omit<ReviewItem, "reasons" | "votes"> {
  const question = rows.tryRead(rows.parse(row.data));
  const changed = decision?.data ? rows.tryRead(rows.parse(decision.data)) : null;
  const latest = changed ?? question;
  const editor = latest && new RowEditor(rows, (changed && decision?.data) || row.data, latest);
  return {
    rowId: row.rowId,
    index: row.position,
    question,
    keyColumn: editor?.keyColumn ?? null,
    fields: editor?.fields ?? [],
    decision: decision ? { ...decision, changed } : null,
  };
}

/** The row at a place in the task's data, or in the version of it that a run was asked. */
async function rowAt(actor: Actor, task: ReviewedTask, index: number, runId?: number): Promise<Row[]> {
  const run = runId === undefined ? undefined : await findRun(actor, runId);
  if (run && run.dataset.id !== task.dataset.id) return [];
  const asked = await findRows(db(), task, "position", [index], run?.task.datasetVersionId);
  return findRows(
    db(),
    task,
    "rowId",
    asked.map(({ rowId }) => rowId),
  );
}

async function suspectRows(
  task: ReviewedTask,
  open: SQL | undefined,
  { kind, offset }: QueueRequest,
): Promise<Row[]> {
  const page = await db()
    .select({ position: reviewSuspects.position })
    .from(reviewSuspects)
    .where(and(open, kind && arrayContains(reviewSuspects.kinds, [kind])))
    .orderBy(reviewSuspects.rank)
    .offset(offset)
    .limit(PAGE_SIZE);
  const positions = page.map(({ position }) => position);
  const rows = await findRows(db(), task, "position", positions);
  return rows.sort((a, b) => positions.indexOf(a.position) - positions.indexOf(b.position));
}

async function countSuspects(open: SQL | undefined) {
  const ofKinds = REASON_KINDS.map((kind) => [
    kind,
    sql`count(*) filter (where ${kind} = any(${reviewSuspects.kinds}))`.mapWith(Number),
  ]);
  const [counts] = await db()
    .select({ suspect: sql`count(*)`.mapWith(Number), ...Object.fromEntries(ofKinds) })
    .from(reviewSuspects)
    .where(open);
  return counts as Omit<ReviewQueue["counts"], "staged" | "fine">;
}

export const queue = operation("datasets:manage")
  .route({ method: "GET", path: "/tasks/{name}/review", summary: "Read a page of a task's review queue" })
  .input(queueRequest)
  .output(reviewQueue)
  .handler(async ({ input, context: { actor } }) => {
    const task = await findReviewedTask(actor, input.name);
    const { dataset, definition, version } = task;
    const ranking = await findRanking(task, await findVoters(task));
    const decisions = await readDecisions(db(), task);
    const decided = {
      staged: decisions.filter(({ action }) => action !== "fine"),
      fine: decisions.filter(({ action }) => action === "fine"),
    };
    const ranked = ranking ? eq(reviewSuspects.taskName, definition.name) : sql`false`;
    const settled = decisions.flatMap(({ position, outdated }) =>
      outdated || position === null ? [] : position,
    );
    const open = and(ranked, sql`${reviewSuspects.position} <> all(${column("int", settled)})`);

    async function readPage(): Promise<Row[]> {
      if (input.index !== undefined) return rowAt(actor, task, input.index, input.run);
      if (input.view === "suspect") return suspectRows(task, open, input);
      const page = decided[input.view].slice(input.offset, input.offset + PAGE_SIZE);
      return page.map(({ rowId, position, seen }) => ({ rowId, position, data: seen }));
    }
    const page = await readPage();
    const positions = page.flatMap(({ position }) => position ?? []);
    const suspects = await db()
      .select()
      .from(reviewSuspects)
      .where(and(ranked, inArray(reviewSuspects.position, positions)));
    if (page.length > 0)
      await revealQuestions(actor, dataset, "view", {
        through: "review",
        task: definition.name,
        rows: page.length,
      });

    const guard = createGuard();
    const rows = guard(() => rowsOf(task));
    const items: ReviewItem[] = [];
    for (const row of page) {
      const decision = decisions.find(({ rowId, seen }) => rowId === row.rowId && seen === row.data);
      const suspect = decision?.outdated
        ? undefined
        : suspects.find(({ position }) => position === row.position);
      const { reasons = [], votes = [] } = suspect ?? {};
      items.push({ ...guard(() => describeRow(rows, row, decision)), reasons, votes });
      await nextTurn();
    }
    return {
      task: definition,
      dataset: { ...dataset, version: version.number },
      mayChange: await isOwner(actor, dataset.id),
      ranking,
      counts: { ...(await countSuspects(open)), staged: decided.staged.length, fine: decided.fine.length },
      drafts: await waitingDrafts(dataset.id),
      items,
    };
  });
