import { and, eq } from "drizzle-orm";
import { type Database, db } from "@/db/client";
import { reviewDecisions } from "@/db/schema/review";
import { nameOf } from "@/lib/core/access/actor";
import { Refusal } from "@/lib/core/errors";
import { type RowEdit, RowEditor } from "@/lib/core/review/row-editor";
import { findOwnDataset } from "@/lib/features/datasets";
import { createGuard } from "@/lib/features/tasks";
import { recordAudit } from "@/lib/platform/audit";
import { operation } from "@/lib/platform/operation";
import { findReviewedTask, findRows, lockAsOwner, type ReviewedTask, rowsOf } from "./reviewed-task";
import { byRow, decisionRequest } from "./schemas";

export const ofTask = ({ dataset, definition }: ReviewedTask) =>
  and(eq(reviewDecisions.datasetId, dataset.id), eq(reviewDecisions.taskName, definition.name));

const ofRow = (task: ReviewedTask, rowId: number) => and(ofTask(task), eq(reviewDecisions.rowId, rowId));

/** A task's decisions with their rows as they are now. "Fine" lapses when its row changes. */
export async function readDecisions(on: Database, task: ReviewedTask) {
  const decisions = await on
    .select()
    .from(reviewDecisions)
    .where(ofTask(task))
    .orderBy(reviewDecisions.rowId);
  const rows = await findRows(
    on,
    task,
    "rowId",
    decisions.map(({ rowId }) => rowId),
  );
  const rowById = new Map(rows.map((row) => [row.rowId, row]));
  return decisions
    .map((decision) => {
      const row = rowById.get(decision.rowId);
      return { ...decision, position: row?.position ?? null, outdated: row?.data !== decision.seen };
    })
    .filter(({ action, outdated }) => action !== "fine" || !outdated);
}

export type Decision = Awaited<ReturnType<typeof readDecisions>>[number];

function editRow(task: ReviewedTask, json: string, edit: RowEdit): string | null {
  const rows = rowsOf(task);
  const question = rows.tryRead(rows.parse(json));
  if (!question)
    throw new Refusal(
      "invalid",
      `"${task.definition.name}" does not ask this row, so it can only be retired.`,
    );
  return new RowEditor(rows, json, question).edit(edit);
}

export const decide = operation("datasets:manage")
  .route({
    method: "PUT",
    path: "/tasks/{name}/review/rows/{rowId}",
    summary: "Stage a change to a question or its retirement, or mark it as fine",
  })
  .input(decisionRequest)
  .output(byRow)
  .handler(async ({ input: { name, rowId, version, action, why = null, ...edit }, context: { actor } }) => {
    const task = await findReviewedTask(actor, name);
    if (action !== "fine" && !why)
      throw new Refusal("invalid", "Choose a reason.", { details: { field: "why" } });
    return db().transaction(async (tx) => {
      await lockAsOwner(tx, actor, task, version);
      const [row] = await findRows(tx, task, "rowId", [rowId]);
      if (!row) throw new Refusal("not_found", `"${name}" has no row with the id ${rowId}.`);
      const [earlier] = await tx.delete(reviewDecisions).where(ofRow(task, rowId)).returning();
      // A second change builds on the first.
      const staged = earlier?.seen === row.data ? earlier.data : null;
      const data =
        action === "change" ? (createGuard()(() => editRow(task, staged ?? row.data, edit)) ?? staged) : null;
      if (action === "change" && data === null)
        throw new Refusal("invalid", "Nothing was changed. Choose another key, or edit a text.");
      const decision = { datasetId: task.dataset.id, taskName: name, rowId, action, why };
      await tx.insert(reviewDecisions).values({ ...decision, seen: row.data, data, reviewer: nameOf(actor) });
      const details = { task: name, version, rowId, question: row.position + 1, why };
      await recordAudit(tx, actor, { action: `review.${action}`, object: task.dataset, details });
      return { name, rowId };
    });
  });

export const undo = operation("datasets:manage")
  .route({
    method: "DELETE",
    path: "/tasks/{name}/review/rows/{rowId}",
    summary: "Take back a decision that is not applied",
  })
  .input(byRow)
  .output(byRow)
  .handler(async ({ input: { name, rowId }, context: { actor } }) => {
    const task = await findReviewedTask(actor, name);
    return db().transaction(async (tx) => {
      await findOwnDataset(actor, task.dataset.id, tx);
      const [undone] = await tx.delete(reviewDecisions).where(ofRow(task, rowId)).returning();
      if (!undone) throw new Refusal("conflict", "That decision was already applied or taken back.");
      const details = { task: name, rowId, decision: undone.action };
      await recordAudit(tx, actor, { action: "review.undo", object: task.dataset, details });
      return { name, rowId };
    });
  });
