import fs from "node:fs";
import path from "node:path";
import { eq } from "drizzle-orm";
import { db } from "@/db/client";
import { tasks } from "@/db/schema/tasks";
import { parseTaskFile, type TaskFile } from "@/lib/core/harness/task-file";
import { programPath } from "@/lib/platform/program";

/** A task or group file, with where it came from, which decides what data it may reach. */
export type CatalogueEntry = { name: string; file: TaskFile } & (
  | { origin: "shipped" | "host"; folder: string }
  | { origin: "stored"; row: typeof tasks.$inferSelect }
);

const shippedFolder = () => programPath("tasks");
const parsed = new Map<string, CatalogueEntry>();

export function shippedNames(): string[] {
  return fs.readdirSync(shippedFolder()).flatMap((file) => file.match(/^([^_].*)\.yaml$/)?.[1] ?? []);
}

export const nameIn = (file: TaskFile) => (file.kind === "task" ? file.definition.name : file.group.name);

/** Reads a task file of the program or of the host, with the files that it includes. */
export function readTaskFile(file: string, origin: "shipped" | "host"): CatalogueEntry {
  const read = (name: string) => fs.readFileSync(name, "utf8");
  const taskFile = parseTaskFile(read(file), { file, readInclude: read });
  return { name: nameIn(taskFile), file: taskFile, origin, folder: path.dirname(file) };
}

function shippedEntry(name: string): CatalogueEntry {
  const entry = parsed.get(name) ?? readTaskFile(path.join(shippedFolder(), `${name}.yaml`), "shipped");
  parsed.set(name, entry);
  return entry;
}

function storedEntry(row: typeof tasks.$inferSelect): CatalogueEntry {
  return { name: row.name, file: parseTaskFile(row.source), origin: "stored", row };
}

/** A stored task comes first, so that a later release cannot take over its name. */
export async function findEntry(name: string): Promise<CatalogueEntry | undefined> {
  const [row] = await db().select().from(tasks).where(eq(tasks.name, name));
  if (row) return storedEntry(row);
  return shippedNames().includes(name) ? shippedEntry(name) : undefined;
}

export async function allEntries(): Promise<CatalogueEntry[]> {
  const stored = (await db().select().from(tasks)).map(storedEntry);
  const shipped = shippedNames().filter((name) => !stored.some((entry) => entry.name === name));
  return [...stored, ...shipped.map(shippedEntry)].toSorted((a, b) => a.name.localeCompare(b.name));
}
