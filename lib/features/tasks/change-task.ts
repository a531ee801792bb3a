import { eq } from "drizzle-orm";
import { z } from "zod";
import { db } from "@/db/client";
import { tasks } from "@/db/schema/tasks";
import type { Actor } from "@/lib/core/access/actor";
import { Refusal } from "@/lib/core/errors";
import { recordAudit } from "@/lib/platform/audit";
import { operation } from "@/lib/platform/operation";
import { findRow, noSuchTask, readCatalogue, shippedNames } from "./catalogue";
import { readDraft } from "./draft";
import { byTaskName, taskSource } from "./schemas";
import { ownsTask, requireFreeTaskName, storeTask } from "./store-task";

async function requireOwnTask(actor: Actor, name: string): Promise<void> {
  const row = await findRow(name);
  if (row && ownsTask(actor, row)) return;
  if (row) throw new Refusal("forbidden", `Only the owner of "${name}" can change it. Make a copy instead.`);
  if (!shippedNames().includes(name)) throw noSuchTask(name);
  throw new Refusal("conflict", `"${name}" ships with MilBench and cannot be changed. Make a copy instead.`);
}

export const createTask = operation("tasks:manage")
  .route({ method: "POST", path: "/tasks", summary: "Store a new task or group", successStatus: 201 })
  .input(
    z.object({
      source: taskSource,
      basedOn: byTaskName.shape.name.optional().describe("The task that it is a copy of"),
    }),
  )
  .output(byTaskName)
  .handler(async ({ input: { source, basedOn }, context: { actor } }) => {
    const { entry, datasetId } = await readDraft(actor, source, basedOn);
    await requireFreeTaskName(entry.name);
    return db().transaction((tx) => storeTask(tx, actor, { source, datasetId }));
  });

export const updateTask = operation("tasks:manage")
  .route({ method: "PUT", path: "/tasks/{name}", summary: "Replace a task's YAML. Its versions stay" })
  .input(byTaskName.extend({ source: taskSource }))
  .output(byTaskName)
  .handler(async ({ input: { name, source }, context: { actor } }) => {
    await requireOwnTask(actor, name);
    const { entry, datasetId } = await readDraft(actor, source, name);
    if (entry.name !== name) {
      throw new Refusal(
        "invalid",
        `Results go by a task's name, so it stays "${name}". For another name, make a copy.`,
      );
    }
    return db().transaction((tx) => storeTask(tx, actor, { source, datasetId }));
  });

export const deleteTask = operation("tasks:manage")
  .route({ method: "DELETE", path: "/tasks/{name}", summary: "Delete a task. Its results and its data stay" })
  .input(byTaskName)
  .output(byTaskName)
  .handler(async ({ input: { name }, context: { actor } }) => {
    await requireOwnTask(actor, name);
    const holder = (await readCatalogue()).entries.find(
      (entry) =>
        entry.name !== name &&
        entry.file.kind === "group" &&
        entry.file.group.members.some((member) => member.name === name),
    );
    if (holder)
      throw new Refusal("conflict", `The group "${holder.name}" lists "${name}". Change or delete it first.`);
    await db().transaction(async (tx) => {
      await tx.delete(tasks).where(eq(tasks.name, name));
      await recordAudit(tx, actor, { action: "task.delete", object: { id: name, name } });
    });
    return { name };
  });
