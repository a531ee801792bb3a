import type { z } from "zod";
import { columnsNamedIn } from "@/lib/core/curation/curated-task";
import { type Recipe, recipe } from "@/lib/core/curation/recipe";
import { invalidField } from "@/lib/core/errors";
import { listSome } from "@/lib/core/text/lists";
import { counted, figure } from "@/lib/core/text/numbers";
import type { StoredData } from "@/lib/features/datasets";
import type { curationRequest } from "./schemas";
import { type SourceTask, tasksToCopy, usualLabel, usualSplit } from "./source";

type Request = z.output<typeof curationRequest>;

/** The one of `names` that the user means, in whatever letter case they typed it. */
function pick(field: string, noun: string, typed: string, names: string[]): string {
  const [alike, another] = names.filter((name) => name.toLowerCase() === typed.toLowerCase());
  if (names.includes(typed)) return typed;
  if (alike !== undefined && another === undefined) return alike;
  const held =
    names.length > 0
      ? listSome(
          names.map((name) => `"${name}"`),
          20,
        )
      : "none";
  throw invalidField(field, `The dataset has no ${noun} named "${typed}". It has ${held}.`);
}

async function chooseTask(source: StoredData, asked: Request["task"]): Promise<SourceTask | undefined> {
  if (asked === null) return undefined;
  const tasks = await tasksToCopy(source);
  const names = tasks.map(({ definition }) => definition.name);
  return tasks[asked === undefined ? 0 : names.indexOf(pick("task", "task", asked, names))];
}

/** Fills in what a request leaves open, and refuses what the source cannot give. */
export async function settleRecipe(source: StoredData, request: Request) {
  const task = await chooseTask(source, request.task);
  const { splits } = source.version;
  const names = splits.map(({ name }) => name);
  const split = pick("split", "split", request.split ?? usualSplit(source, task), names);
  const { rows = 0, columns = [] } = splits[names.indexOf(split)] ?? {};
  const text = [...new Set(request.text.map((typed) => pick("text", "column", typed, columns)))];
  const label =
    request.label === undefined
      ? usualLabel(columns, task)
      : request.label && pick("label", "column", request.label, columns);
  if (request.balanceLabels && !label) throw invalidField("label", "Name the column of labels to balance.");
  if (request.size > rows) {
    const holder = splits.length > 1 ? `The split "${split}"` : `"${source.dataset.name}"`;
    const message = `${holder} has only ${counted(rows, "record")}, fewer than the ${figure(request.size)} asked for.`;
    throw invalidField("size", `${message} Ask for fewer.`);
  }

  const { templates, options, examples, rowFilter, description, passageColumn } = task?.definition ?? {};
  const prompt = [templates?.text, templates?.choices, options, "choices"];
  const filtered = typeof rowFilter === "string" ? rowFilter : Object.keys(rowFilter ?? {});
  const needed = [templates, options, examples, filtered, description, passageColumn];
  const settled: Recipe = recipe.parse({
    ...request,
    ...{ split, text, label, task: task?.definition.name ?? null },
    // Two questions that differ only in their options are not duplicates.
    shown: [...new Set([...text, ...columnsNamedIn(prompt, columns)])],
    topicColumn: columnsNamedIn(needed, columns).includes("topic") ? "curated_topic" : "topic",
  });
  return { recipe: settled, task };
}
