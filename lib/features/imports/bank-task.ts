import type { Database } from "@/db/client";
import type { Actor } from "@/lib/core/access/actor";
import { Refusal } from "@/lib/core/errors";
import { bankTaskSource } from "@/lib/core/harness/bank-task";
import type { DatasetVersion } from "@/lib/features/datasets";
import { type ReadingTask, requireFreeTaskName, storeTask } from "@/lib/features/tasks";
import { EXAMPLES } from "./schemas";

export function taskSourceFor(
  name: string,
  examples: number,
  bank: DatasetVersion["bank"],
  dataset = name,
): string {
  const { tagColumns = [], lopsided: shuffle } = bank ?? {};
  return bankTaskSource({ name, dataset, shots: Math.min(EXAMPLES, examples), tagColumns, shuffle });
}

/** The task file that importing this version of a bank writes. */
export function taskSourceOf(name: string, { splits, bank }: DatasetVersion, dataset = name): string {
  return taskSourceFor(name, splits.find((split) => split.name === "dev")?.rows ?? 0, bank, dataset);
}

/** Whether the task is a bank's own as an import left it, and so may follow the bank's tags and examples. */
export function isUnedited({ definition, source }: ReadingTask, version?: DatasetVersion): boolean {
  return Boolean(version?.bank) && source === taskSourceOf(definition.name, version as DatasetVersion);
}

/** Why a new task cannot have this name, if it cannot. */
export async function taskNameProblem(name: string): Promise<string | undefined> {
  if (!/^[^/\\]{1,200}$/.test(name)) return "A task's name has at most 200 characters, and no slashes.";
  try {
    await requireFreeTaskName(name);
  } catch (error) {
    if (error instanceof Refusal) return error.message;
    throw error;
  }
}

/** Makes a bank's task, or brings it up to the new version. Gives a note if someone's edits are in the way. */
export async function writeBankTask(
  tx: Database,
  actor: Actor,
  name: string,
  { reader, earlier, added }: { reader?: ReadingTask; earlier?: DatasetVersion; added: DatasetVersion },
): Promise<string | undefined> {
  const source = taskSourceOf(name, added);
  if (reader && (!earlier?.bank || source === taskSourceOf(name, earlier))) return undefined;
  if (reader && !isUnedited(reader, earlier)) {
    return `The bank's tags or examples have changed. The task "${reader.definition.name}" keeps its own settings.`;
  }
  await storeTask(tx, actor, { source });
}
