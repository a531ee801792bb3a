import { eq } from "drizzle-orm";
import { type Database, db } from "@/db/client";
import { storable } from "@/db/rows";
import { tasks } from "@/db/schema/tasks";
import { type Actor, can, requirePermission, userIdOf } from "@/lib/core/access/actor";
import { Refusal } from "@/lib/core/errors";
import { nameIn, parseTaskFile } from "@/lib/core/harness/task-file";
import { recordAudit } from "@/lib/platform/audit";
import { lockUntilCommit } from "@/lib/platform/locks";
import { shippedNames, type TaskRow } from "./catalogue";

/** These would not lead to the task's page. */
const RESERVED = ["new", "build", ".", ".."];

/** The operator's tasks belong to all evaluators. */
export function ownsTask(actor: Actor, { ownerId }: Pick<TaskRow, "ownerId">): boolean {
  return can(actor, "tasks:manage") && (actor.kind === "operator" || !ownerId || ownerId === actor.id);
}

function nameTaken(name: string, holder: string): Refusal {
  const message = `${holder} is already named "${name}". Choose another name.`;
  return new Refusal("conflict", message, { details: { field: "name" } });
}

function refuseOwnNames(name: string): void {
  if (shippedNames().includes(name)) throw nameTaken(name, "A task that ships with MilBench");
  if (RESERVED.includes(name)) throw nameTaken(name, "A page of the portal");
}

export async function requireFreeTaskName(name: string): Promise<void> {
  refuseOwnNames(name);
  if ((await db().$count(tasks, eq(tasks.name, name))) > 0) throw nameTaken(name, "A task");
}

/** Creates the task or group that `source` names, or updates it if the actor owns it. */
export async function storeTask(
  tx: Database,
  actor: Actor,
  { source, datasetId = null }: { source: string; datasetId?: string | null },
): Promise<{ name: string }> {
  requirePermission(actor, "tasks:manage");
  const name = nameIn(parseTaskFile(source));
  if (storable(source) !== source) {
    throw new Refusal(
      "invalid",
      'The task file holds a NUL or a broken character. Write it as an escape, such as "\\0".',
    );
  }
  await lockUntilCommit(tx, `stored task ${name}`);
  const [earlier] = await tx.select().from(tasks).where(eq(tasks.name, name));
  if (!earlier) refuseOwnNames(name);
  if (earlier && !ownsTask(actor, earlier)) throw nameTaken(name, "Another user's task");
  const written = { source, datasetId, authorId: userIdOf(actor), updatedAt: new Date() };
  await tx
    .insert(tasks)
    .values({ name, ownerId: userIdOf(actor), ...written })
    .onConflictDoUpdate({ target: tasks.name, set: written });
  await recordAudit(tx, actor, { action: earlier ? "task.change" : "task.add", object: { id: name, name } });
  return { name };
}
