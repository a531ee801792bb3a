import { eq } from "drizzle-orm";
import { z } from "zod";
import { type Database, db } from "@/db/client";
import { only } from "@/db/rows";
import { boards } from "@/db/schema/boards";
import { type Actor, userIdOf } from "@/lib/core/access/actor";
import { invalidField } from "@/lib/core/errors";
import { recordAudit } from "@/lib/platform/audit";
import { operation } from "@/lib/platform/operation";
import { findBoard, findOwnBoard, summarizeBoard } from "./audience";
import { readChoices } from "./choices";
import { type BoardSettings, boardSettings, boardSummary } from "./schemas";

type Listed = "tasks" | "modelIds" | "userIds";

function checkReferences({ references, tasks }: BoardSettings): void {
  const refuse = (message: string) => invalidField("references", message);
  const seen = new Set<string>();
  for (const { name, task } of references) {
    if (!tasks.includes(task))
      throw refuse(
        `"${name}" has a score on ${task}, which is not on the board. Add the task, or remove the score.`,
      );
    if (seen.has(`${name}\n${task}`)) throw refuse(`"${name}" has two scores on ${task}. Keep one.`);
    seen.add(`${name}\n${task}`);
  }
}

/** What a board already names may stay on it: rights are checked again whenever it is read. */
async function checkAdditions(actor: Actor, wanted: BoardSettings, before?: Record<Listed, string[]>) {
  checkReferences(wanted);
  const { tasks, models, users } = await readChoices(actor);
  const check = (field: Listed, offered: string[], problem: (entry: string) => string) => {
    const allowed = new Set([...offered, ...(before?.[field] ?? [])]);
    const stranger = wanted[field].find((entry) => !allowed.has(entry));
    if (stranger !== undefined) throw invalidField(field, problem(stranger));
  };
  check(
    "tasks",
    tasks.map(({ name }) => name),
    (name) =>
      `There is no task "${name}" whose scores you may see. Evaluate it first, or ask its owner for the right.`,
  );
  check(
    "modelIds",
    models.map(({ id }) => id),
    (id) => `There is no model with the id ${id}. Choose from the list of models.`,
  );
  check(
    "userIds",
    users.map(({ id }) => id),
    (id) => `The user ${id} cannot view boards. An administrator can give them the leader role.`,
  );
}

/** Administrators read the log and may be outside the audience, so it holds no name, task or model. */
function audit(tx: Database, actor: Actor, action: string, id: string, settings?: BoardSettings) {
  const details = settings && { roles: settings.roles, userIds: settings.userIds };
  return recordAudit(tx, actor, { action, object: { id }, details });
}

export const create = operation("boards:manage")
  .route({ method: "POST", path: "/boards", summary: "Make a board" })
  .input(boardSettings)
  .output(boardSummary)
  .handler(async ({ input, context: { actor } }) => {
    await checkAdditions(actor, input);
    return db().transaction(async (tx) => {
      const { id } = only(
        await tx
          .insert(boards)
          .values({ ...input, makerId: userIdOf(actor) })
          .returning(),
      );
      await audit(tx, actor, "board.create", id, input);
      return summarizeBoard(actor, await findBoard(actor, id, tx));
    });
  });

export const update = operation("boards:manage")
  .route({ method: "PUT", path: "/boards/{id}", summary: "Change a board that you made" })
  .input(boardSettings.extend({ id: z.uuid() }))
  .output(boardSummary)
  .handler(async ({ input: { id, ...settings }, context: { actor } }) => {
    const { board } = await findOwnBoard(actor, id);
    await checkAdditions(actor, settings, board);
    return db().transaction(async (tx) => {
      await tx.update(boards).set(settings).where(eq(boards.id, id));
      await audit(tx, actor, "board.update", id, settings);
      return summarizeBoard(actor, await findBoard(actor, id, tx));
    });
  });

export const remove = operation("boards:manage")
  .route({
    method: "DELETE",
    path: "/boards/{id}",
    summary: "Delete a board that you made; its results stay",
  })
  .input(z.object({ id: z.uuid() }))
  .output(z.object({ id: z.uuid() }))
  .handler(({ input: { id }, context: { actor } }) =>
    db().transaction(async (tx) => {
      await findOwnBoard(actor, id, tx);
      await tx.delete(boards).where(eq(boards.id, id));
      await audit(tx, actor, "board.delete", id);
      return { id };
    }),
  );
