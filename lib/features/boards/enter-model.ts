import { and, arrayContains, eq, not, sql } from "drizzle-orm";
import type { Database } from "@/db/client";
import { boards } from "@/db/schema/boards";
import type { Actor } from "@/lib/core/access/actor";
import { Refusal } from "@/lib/core/errors";
import type { EvaluationRequest } from "@/lib/features/evaluations/schemas";
import { recordAudit } from "@/lib/platform/audit";
import { requireCurrent, settingsOf } from "./run-missing";
import { boardView } from "./schemas";
import { readEntries } from "./standings";
import { openScope } from "./view-board";

/** Gives a model that was trained for a board, or its parent, a row there. */
export async function enterModel(
  tx: Database,
  actor: Actor,
  boardId: string,
  modelId: string,
): Promise<void> {
  const entered = await tx
    .update(boards)
    .set({ modelIds: sql`array_append(${boards.modelIds}, ${modelId}::uuid)` })
    .where(and(eq(boards.id, boardId), not(arrayContains(boards.modelIds, [modelId]))))
    .returning({ id: boards.id });
  if (entered.length > 0)
    await recordAudit(tx, actor, { action: "board.enter-model", object: { id: boardId } });
}

/** The runs that one of a board's models lacks, each set up as its column is, and why any cannot be made. */
export async function lackingRuns(actor: Actor, boardId: string, modelId: string) {
  const scope = await openScope(actor, boardId);
  const { shownTasks } = await readEntries(scope, boardView.parse({}));
  const lacking: { task: string; settings: Omit<EvaluationRequest, "models" | "tasks"> }[] = [];
  const problems: string[] = [];
  for (const task of scope.board?.tasks ?? []) {
    const shown = shownTasks.find((one) => one.task.name === task);
    if (shown?.shown.completed.has(modelId)) continue;
    try {
      if (shown) await requireCurrent(actor, shown);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      // Any other refusal comes again when the run is started.
      if (error.code === "conflict") {
        problems.push(`${task}: ${error.message}`);
        continue;
      }
    }
    lacking.push({ task, settings: shown ? settingsOf(shown) : {} });
  }
  return { lacking, problems };
}
