import fs from "node:fs";
import path from "node:path";
import { isDeepStrictEqual } from "node:util";
import { eq } from "drizzle-orm";
import { db } from "@/db/client";
import { storable } from "@/db/rows";
import { tasks } from "@/db/schema/tasks";
import { Refusal } from "@/lib/core/errors";
import type { DatasetReference } from "@/lib/core/harness/definition";
import { nameIn, parseTaskFile, type TaskFile } from "@/lib/core/harness/task-file";
import { programPath } from "@/lib/platform/program";
import { readTaskText } from "@/lib/platform/task-text";

export type TaskRow = typeof tasks.$inferSelect;

/** A task or group file, with where it came from, which decides what data it may reach. */
export type CatalogueEntry = { name: string; file: TaskFile } & (
  | { origin: "shipped" | "host"; folder: string }
  | { origin: "stored"; row: Pick<TaskRow, "datasetId" | "authorId" | "ownerId"> }
);

const shippedFolder = () => programPath("tasks");
const parsed = new Map<string, CatalogueEntry>();

export function shippedNames(): string[] {
  return fs.readdirSync(shippedFolder()).flatMap((file) => file.match(/^([^_].*)\.yaml$/)?.[1] ?? []);
}

/** Reads a task file of the program or of the host, with the files that it includes. */
export function readTaskFile(file: string, origin: "shipped" | "host"): CatalogueEntry {
  const taskFile = parseTaskFile(readTaskText(file), { file, readInclude: readTaskText });
  return { name: nameIn(taskFile), file: taskFile, origin, folder: path.dirname(file) };
}

function shippedEntry(name: string): CatalogueEntry {
  const entry = parsed.get(name) ?? readTaskFile(path.join(shippedFolder(), `${name}.yaml`), "shipped");
  parsed.set(name, entry);
  return entry;
}

const shippedEntries = () => shippedNames().map(shippedEntry);

/** Whether these are the files of a task that ships with its data. */
export function isBundled(reference: DatasetReference): boolean {
  return reference.dataFiles !== null && shippedEntries().some((entry) => readsSameData(entry, reference));
}

export function readsSameData({ file }: CatalogueEntry, reference: DatasetReference): boolean {
  return file.kind === "task" && isDeepStrictEqual(file.definition.dataset, reference);
}

const parsedStored = new Map<string, TaskFile>();

function storedEntry(row: TaskRow): CatalogueEntry {
  const known = parsedStored.get(row.name);
  const file = known?.source === row.source ? known : parseTaskFile(row.source, { file: row.name });
  parsedStored.set(row.name, file);
  return { name: row.name, file, origin: "stored", row };
}

export async function findRow(name: string): Promise<TaskRow | undefined> {
  return (
    await db()
      .select()
      .from(tasks)
      .where(eq(tasks.name, storable(name)))
  )[0];
}

/** A stored task comes first, so that a later release cannot take over its name. */
export async function findEntry(name: string): Promise<CatalogueEntry | undefined> {
  const row = await findRow(name);
  if (row) return storedEntry(row);
  return shippedNames().includes(name) ? shippedEntry(name) : undefined;
}

export function noSuchTask(name: string): Refusal {
  return new Refusal(
    "not_found",
    `There is no task named "${name}". \`milbench task list\` shows those there are.`,
  );
}

/** A stored task that does not load, as can happen after an upgrade. */
export interface BrokenTask {
  row: TaskRow;
  refusal: Refusal;
}

export interface Catalogue {
  entries: CatalogueEntry[];
  broken: BrokenTask[];
}

export async function readCatalogue(): Promise<Catalogue> {
  const rows = await db().select().from(tasks);
  const entries = shippedEntries().filter(({ name }) => !rows.some((row) => row.name === name));
  const broken: BrokenTask[] = [];
  for (const row of rows) {
    try {
      entries.push(storedEntry(row));
    } catch (refusal) {
      if (!(refusal instanceof Refusal)) throw refusal;
      broken.push({ row, refusal });
    }
  }
  return { entries, broken };
}

/** The task or group of this name, or else the tasks that carry it as a tag. */
export function lookUp({ entries, broken }: Catalogue, name: string): CatalogueEntry[] {
  const named = entries.filter((entry) => entry.name === name);
  if (named.length > 0) return named;
  // Leaving out a task that may carry the tag would change a score.
  const lost = broken.find(({ row }) => row.name === name || wordsIn(row.source).includes(name));
  if (lost) throw lost.refusal;
  return entries.filter(({ file }) => file.kind === "task" && file.definition.tags.includes(name));
}

/** What could be a name in YAML that has not been parsed. */
export const wordsIn = (yaml: string) => yaml.split(/[\s"',:#[\]{}]+/);
