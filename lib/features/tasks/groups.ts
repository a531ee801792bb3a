import type { TaskDefinition } from "@/lib/core/harness/definition";
import { expandGroup } from "@/lib/core/harness/expand-group";
import type { LoadedTask } from "@/lib/core/harness/group";
import type { GroupSettings } from "@/lib/core/scoring/group";
import { type Catalogue, type CatalogueEntry, lookUp, readCatalogue, readsSameData } from "./catalogue";
import { type Guard, unguarded } from "./slices";
import { searchFolder } from "./task-folder";

export interface TaskGroup {
  name: string;
  /** The names of the tasks under it, at any depth. */
  tasks: string[];
  averages: GroupSettings[];
}

export interface Leaf {
  /** Decides where the task's data may be looked for. */
  entry: CatalogueEntry;
  /** Every file that had a hand in the definition. The rights of all their authors apply. */
  writers: CatalogueEntry[];
  definition: TaskDefinition;
  source: string;
}

export interface Expansion {
  leaves: Leaf[];
  groups: TaskGroup[];
  /** Every file that was read. */
  entries: CatalogueEntry[];
}

function leafOf(
  { definition, source }: LoadedTask,
  own: CatalogueEntry | undefined,
  around: CatalogueEntry[],
): Leaf {
  if (own?.file.source === source) return { entry: own, writers: [own], definition, source };
  const writers = own ? [own, ...around] : around;
  const sameData = own && readsSameData(own, definition.dataset);
  const stored = writers.find((writer) => writer.origin === "stored");
  // What a user stored never reaches the host's files, and a stored copy stands only for the files that it was made of.
  const byName = stored && { ...stored, row: { ...stored.row, datasetId: null } };
  const entry = sameData && (own.origin !== "host" || !stored) ? own : (byName ?? around[0]);
  if (!entry) throw new Error(`No file defines the task ${definition.name}.`);
  return { entry, writers, definition, source };
}

/** The tasks that a group or tag stands for. */
export function expandName(name: string, find: (name: string) => CatalogueEntry[]): Expansion {
  const read = new Map<string, CatalogueEntry>();
  const { tasks, groups } = expandGroup(name, (wanted) => {
    const found = find(wanted);
    for (const entry of found) read.set(entry.name, entry);
    return found.map(({ file }) => file);
  });
  const leaves = tasks.map((task) => {
    const own = read.get(task.definition.name);
    const holders = groups.filter((group) => group.tasks.includes(task.definition.name));
    const around = holders.flatMap((group) => read.get(group.name) ?? []);
    return leafOf(task, own?.file.kind === "task" ? own : undefined, around);
  });
  return {
    leaves,
    groups: groups.map((group) => ({ name: group.name, tasks: group.tasks, averages: group.aggregates })),
    entries: [...read.values()],
  };
}

/** A task itself, or a group's tasks. A host file's members are looked for in its folder first. */
export async function expandEntry(
  entry: CatalogueEntry,
  given: { catalogue?: Catalogue; guard?: Guard } = {},
): Promise<Expansion> {
  if (entry.file.kind === "task")
    return { leaves: [leafOf(entry.file, entry, [])], groups: [], entries: [entry] };
  const { catalogue = await readCatalogue(), guard = unguarded } = given;
  const inFolder = entry.origin === "host" ? searchFolder(entry.folder) : () => [];
  const find = (name: string) => {
    const near = name === entry.name ? [entry] : inFolder(name);
    return near.length > 0 ? near : lookUp(catalogue, name);
  };
  return guard(() => expandName(entry.name, find));
}
