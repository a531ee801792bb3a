import type { Database } from "@/db/client";
import { readAhead } from "@/db/read-ahead";
import { Refusal } from "@/lib/core/errors";
import type { TaskDefinition } from "@/lib/core/harness/definition";
import { type BuiltQuestion, createQuestionBuilder } from "@/lib/core/harness/question-builder";
import { type DatasetVersion, readRows } from "@/lib/features/datasets";
import { type Guard, inSlices, unguarded } from "./slices";

export interface Rendering {
  shots: number;
  rotate: boolean;
}

function requireSplit(task: string, version: DatasetVersion, name: string, fix: string) {
  const split = version.splits.find((candidate) => candidate.name === name);
  if (split) return split;
  const held = version.splits.map((candidate) => `"${candidate.name}"`).join(", ");
  throw new Refusal("invalid", `The data of "${task}" has no split named "${name}", only ${held}. ${fix}`);
}

/** What a question builder needs to know of a task's data. */
export async function readBuildOptions(
  on: Database,
  { name, scoredSplit, exampleSplit }: TaskDefinition,
  version: DatasetVersion,
  shots: number,
) {
  const { columns } = requireSplit(name, version, scoredSplit, "Check the task's test_split.");
  const exampleRows: string[] = [];
  if (shots > 0 && exampleSplit !== null) {
    const fix = "The examples come from that split: supply it too, or ask for no examples (--shots 0).";
    requireSplit(name, version, exampleSplit, fix);
    for await (const rows of readRows(on, version, exampleSplit)) exampleRows.push(...rows);
  }
  return { shots, columns, exampleRows };
}

/** Renders a task's rows in order, a slice at a time. */
export async function* buildQuestions(
  on: Database,
  definition: TaskDefinition,
  version: DatasetVersion,
  { shots, rotate }: Rendering,
  guard: Guard = unguarded,
): AsyncGenerator<BuiltQuestion[]> {
  const options = await readBuildOptions(on, definition, version, shots);
  const build = guard(() => createQuestionBuilder(definition, { ...options, rotate }));
  const pages = readAhead(readRows(on, version, definition.scoredSplit));
  for await (const built of inSlices(pages, build, guard)) {
    yield built.flat();
  }
}
