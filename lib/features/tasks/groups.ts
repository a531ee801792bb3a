import { Refusal } from "@/lib/core/errors";
import type { TaskDefinition } from "@/lib/core/harness/definition";
import type { GroupSettings } from "@/lib/core/scoring/group";
import type { CatalogueEntry } from "./catalogue";

export interface TaskGroup {
  name: string;
  /** The names of the tasks under it, at any depth. */
  tasks: string[];
  averages: GroupSettings[];
}

export interface Leaf {
  entry: CatalogueEntry;
  definition: TaskDefinition;
  source: string;
}

export async function leavesOf(entry: CatalogueEntry): Promise<{ leaves: Leaf[]; groups: TaskGroup[] }> {
  if (entry.file.kind !== "task") throw new Refusal("invalid", `"${entry.name}" is a group. Name its tasks.`);
  return { leaves: [{ entry, definition: entry.file.definition, source: entry.file.source }], groups: [] };
}
