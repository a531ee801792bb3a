import { and, eq } from "drizzle-orm";
import { namedBy } from "@/db/rows";
import { datasets, datasetVersions } from "@/db/schema/datasets";
import type { Actor } from "@/lib/core/access/actor";
import { columnsNamedIn } from "@/lib/core/curation/curated-task";
import { Refusal } from "@/lib/core/errors";
import type { TaskDefinition } from "@/lib/core/harness/definition";
import { parseTaskFile } from "@/lib/core/harness/task-file";
import { type Dataset, findOwnDataset, findVersion, type StoredData } from "@/lib/features/datasets";
import { taskSourceOf } from "@/lib/features/imports";
import { readCatalogue, storedNameOf } from "@/lib/features/tasks";
import { operation } from "@/lib/platform/operation";
import { bySource, sourceFacts } from "./schemas";

export interface SourceTask {
  source: string;
  definition: TaskDefinition;
}

const USUAL_TEXTS = ["question", "text", "sentence"];
const USUAL_LABELS = ["answer", "label", "target"];

/** Whoever could make a copy of close-hold rows could export it, so only their owner curates them. */
export async function findSource(actor: Actor, nameOrId: string, number?: number): Promise<StoredData> {
  const version = number ? eq(datasetVersions.number, number) : undefined;
  const found = await findVersion(and(namedBy(datasets, nameOrId), version));
  if (!found) {
    const message = `There is no ${number ? `version ${number} of a ` : ""}dataset named "${nameOrId}".`;
    throw new Refusal("not_found", message, { details: { field: "dataset" } });
  }
  if (found.dataset.closeHold) await findOwnDataset(actor, found.dataset.id);
  return found;
}

/** The tasks that read a dataset: its namesake first, then those that ship. */
export async function tasksOn({ id, name }: Pick<Dataset, "id" | "name">): Promise<SourceTask[]> {
  const readers = (await readCatalogue()).entries.flatMap((entry) => {
    if (entry.file.kind !== "task") return [];
    const copyId = entry.origin === "stored" && entry.row.datasetId;
    return (copyId ? copyId === id : storedNameOf(entry.file.definition.dataset) === name) ? entry.file : [];
  });
  const isNamesake = ({ definition }: SourceTask) => Number(definition.name === name);
  return readers.sort((a, b) => isNamesake(b) - isNamesake(a));
}

/** The tasks that a curation can copy. A bank whose task was deleted gets the one that its import made. */
export async function tasksToCopy({ dataset, version }: StoredData): Promise<SourceTask[]> {
  const readers = await tasksOn(dataset);
  if (readers.length > 0 || !version.bank) return readers;
  const file = parseTaskFile(taskSourceOf("bank", version, dataset.name));
  return file.kind === "task" ? [file] : [];
}

export function usualSplit({ version: { splits } }: StoredData, task?: SourceTask): string {
  const names = splits.toSorted((a, b) => b.rows - a.rows).map(({ name }) => name);
  return (
    [task?.definition.scoredSplit, "test"].find((name) => name && names.includes(name)) ?? names[0] ?? ""
  );
}

const firstOf = (usual: string[], columns: string[]) =>
  usual.flatMap((name) => columns.filter((column) => column.toLowerCase() === name))[0];

export function usualLabel(columns: string[], task?: SourceTask): string | null {
  const [target, ...others] = columnsNamedIn(task?.definition.templates.target, columns);
  return (others.length === 0 ? target : undefined) ?? firstOf(USUAL_LABELS, columns) ?? null;
}

export const describeSource = operation("datasets:manage")
  .route({ method: "GET", path: "/curation-source", summary: "See what a dataset offers to a curation" })
  .input(bySource)
  .output(sourceFacts)
  .handler(async ({ input, context: { actor } }) => {
    const source = await findSource(actor, input.dataset);
    const { splits } = source.version;
    const tasks = await tasksToCopy(source);
    const split = usualSplit(source, tasks[0]);
    const columns = splits.find(({ name }) => name === split)?.columns ?? [];
    const { templates, options } = tasks[0]?.definition ?? {};
    const listed = columnsNamedIn(options, columns);
    const asked = columnsNamedIn(templates?.text, columns).filter((column) => !listed.includes(column));
    const text = asked.length > 0 ? asked : [firstOf(USUAL_TEXTS, columns) ?? []].flat();
    return {
      ...source.dataset,
      splits,
      tasks: tasks.map(({ definition }) => definition.name),
      suggested: { split, text, label: usualLabel(columns, tasks[0]) },
    };
  });
