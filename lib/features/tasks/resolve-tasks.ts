import fs from "node:fs";
import path from "node:path";
import { isDeepStrictEqual } from "node:util";
import { eq } from "drizzle-orm";
import { db } from "@/db/client";
import { users } from "@/db/schema/accounts";
import { type Actor, requirePermission } from "@/lib/core/access/actor";
import { invalidField, Refusal } from "@/lib/core/errors";
import type { TaskDefinition } from "@/lib/core/harness/definition";
import { type Dataset, holdsDatasetRight, requireDatasetRight } from "@/lib/features/datasets";
import { type CatalogueEntry, findEntry, lookUp, readCatalogue, readTaskFile } from "./catalogue";
import { type DataLocation, isOneFile, locateData, missingData } from "./data-location";
import { type Expansion, expandEntry, expandName, type Leaf, type TaskGroup } from "./groups";

/** A name in the catalogue, or a file on the host. */
export type TaskReference = string | { file: string };

/** A task as it stood when an evaluation began. Plain JSON. */
export interface FrozenTask {
  definition: TaskDefinition;
  source: string;
  location: DataLocation;
  closeHold: boolean;
}

export function hostEntry(actor: Actor, file: string): CatalogueEntry {
  requirePermission(actor, "host:operate");
  if (fs.statSync(file, { throwIfNoEntry: false })?.isFile()) return readTaskFile(path.resolve(file), "host");
  throw new Refusal("invalid", `There is no task file at ${file}.`);
}

async function expandReference(actor: Actor, reference: TaskReference): Promise<Expansion> {
  const entry = typeof reference === "string" ? await findEntry(reference) : hostEntry(actor, reference.file);
  if (entry) return expandEntry(entry);
  const catalogue = await readCatalogue();
  const tag = String(reference);
  if (lookUp(catalogue, tag).length > 0) return expandName(tag, (name) => lookUp(catalogue, name));
  const names = catalogue.entries.map(({ name }) => name).sort();
  const known = `${names.slice(0, 40).join(", ")}${names.length > 40 ? ", …" : ""}`;
  const message = `There is no task named "${tag}". Name a YAML file, or one of: ${known}.`;
  throw invalidField("tasks", message);
}

/**
 * A task decides what of a row shows in prompts, subjects and scores. So a task on close-hold data runs
 * only while its author may read that data.
 */
async function requireAuthorsRight(entry: CatalogueEntry, dataset: Dataset): Promise<void> {
  if (!dataset.closeHold || entry.origin !== "stored" || !entry.row.authorId) return;
  const [author] = await db().select().from(users).where(eq(users.id, entry.row.authorId));
  const asActor = author && ({ ...author, kind: "user", via: "session", address: null } as const);
  if (dataset.ownerId === entry.row.authorId) return;
  if (asActor && (await holdsDatasetRight(asActor, dataset, "questions"))) return;
  throw new Refusal(
    "forbidden",
    `The task "${entry.name}" reads the close-hold dataset "${dataset.name}", whose questions its author may not see.`,
  );
}

/** One file has no split of examples, so its questions serve each other, unless examples need columns of their own. */
function fittedTo(standIn: string, definition: TaskDefinition): TaskDefinition {
  const { exampleSplit, scoredSplit, examples, templates } = definition;
  const alike = exampleSplit !== null && isDeepStrictEqual(examples.templates, templates);
  return alike && isOneFile(standIn) ? { ...definition, exampleSplit: scoredSplit } : definition;
}

async function freezeTask(actor: Actor, leaf: Leaf, standIn?: string): Promise<FrozenTask> {
  const { entry, writers, source } = leaf;
  const definition = standIn ? fittedTo(standIn, leaf.definition) : leaf.definition;
  const { location, stored } = await locateData(entry, leaf.definition, standIn);
  if (stored) {
    await requireDatasetRight(actor, stored.dataset, "scores");
    for (const writer of writers) await requireAuthorsRight(writer, stored.dataset);
  }
  const closeHold = stored?.dataset.closeHold ?? (location.kind === "host" && location.closeHold);
  return { definition, source, location, closeHold };
}

/** Turns names and files into the tasks to run, with groups expanded and the actor's rights checked. */
export async function resolveTasks(
  actor: Actor,
  references: TaskReference[],
  options: { standIn?: string; allowMissingData?: boolean } = {},
): Promise<{ tasks: FrozenTask[]; groups: TaskGroup[] }> {
  if (options.standIn) requirePermission(actor, "host:operate");
  const tasks = new Map<string, FrozenTask>();
  const groups: TaskGroup[] = [];
  for (const reference of references) {
    const expanded = await expandReference(actor, reference);
    for (const group of expanded.groups) {
      if (!groups.some((known) => isDeepStrictEqual(known, group))) groups.push(group);
    }
    for (const leaf of expanded.leaves) {
      const task = await freezeTask(actor, leaf, options.standIn);
      const { name } = task.definition;
      if (task.location.kind === "missing" && !options.allowMissingData) throw missingData(task.definition);
      if (tasks.has(name) && JSON.stringify(tasks.get(name)) !== JSON.stringify(task)) {
        throw new Refusal("invalid", `Two different tasks are both named "${name}". Rename one of them.`);
      }
      tasks.set(name, task);
    }
  }
  return { tasks: [...tasks.values()], groups };
}
