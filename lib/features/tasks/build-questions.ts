import type { Database } from "@/db/client";
import { Refusal } from "@/lib/core/errors";
import type { TaskDefinition } from "@/lib/core/harness/definition";
import type { PromptPrefix, Question } from "@/lib/core/harness/question";
import { createQuestionBuilder } from "@/lib/core/harness/question-builder";
import { type DatasetVersion, readRows } from "@/lib/features/datasets";

export interface Rendering {
  shots: number;
  rotate: boolean;
}

export interface BuiltQuestion {
  prefix: PromptPrefix;
  question: Question;
}

function requireSplit(task: string, version: DatasetVersion, name: string, fix: string) {
  const split = version.splits.find((candidate) => candidate.name === name);
  if (split) return split;
  const held = version.splits.map((candidate) => `"${candidate.name}"`).join(", ");
  throw new Refusal("invalid", `The data of "${task}" has no split named "${name}", only ${held}. ${fix}`);
}

/** Renders a task's rows in order, a page at a time. */
export async function* buildQuestions(
  on: Database,
  definition: TaskDefinition,
  version: DatasetVersion,
  rendering: Rendering,
): AsyncGenerator<BuiltQuestion[]> {
  const { name, scoredSplit, exampleSplit } = definition;
  const { columns } = requireSplit(name, version, scoredSplit, "Check the task's test_split.");
  const exampleRows: string[] = [];
  if (rendering.shots > 0 && exampleSplit !== null) {
    const fix = "The examples come from that split: supply it too, or ask for no examples (--shots 0).";
    requireSplit(name, version, exampleSplit, fix);
    for await (const rows of readRows(on, version, exampleSplit)) exampleRows.push(...rows);
  }
  const build = createQuestionBuilder(definition, { ...rendering, columns, exampleRows });
  let position = 0;
  for await (const rows of readRows(on, version, scoredSplit)) {
    yield rows.flatMap((row) => build(row, position++));
  }
}
