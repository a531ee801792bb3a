import type { TaskDefinition } from "@/lib/core/harness/definition";
import { Columns, parseRow, RowProblem } from "@/lib/core/harness/fields";
import { compileRowFilter } from "@/lib/core/harness/row-filter";
import { RowReader, type Wording } from "@/lib/core/harness/row-reader";
import type { Dict } from "@/lib/core/python/values";
import type { ReviewedQuestion } from "./suspect";

const LAST_LABEL = /\s\(?[\p{L}\p{N}]{1,2}[.):\]]\s*$/u;
const ANSWER_CUE = /(?:^|\n)\s*(?:Answer|A):\s*$/;

/** The text without the options that it lists, so that their order makes no difference. */
function stemOf({ text, options = [] }: Wording): string {
  const body = text.replace(ANSWER_CUE, "");
  let before = body;
  let after: string | undefined;
  for (const option of options.map((text) => text.trim()).reverse()) {
    const start = before.lastIndexOf(option);
    if (start < 0) return body.trim();
    after ??= body.slice(start + option.length);
    before = before.slice(0, start).replace(LAST_LABEL, "");
  }
  return (before + (after ?? "")).trim();
}

/** The option texts in the order of the choices: what the labels stand for, or else the choices themselves. */
export function optionsOf({ choices, options }: Pick<Wording, "choices" | "options">): string[] {
  return (options?.length === choices?.length ? options : choices) ?? [];
}

/** Reads a task's scored rows as a reviewer sees them. */
export class TaskRows {
  private readonly reader: RowReader;
  private readonly keeps: (row: Dict) => boolean;

  constructor(
    readonly definition: TaskDefinition,
    private readonly columnNames: string[],
  ) {
    const columns = new Columns(columnNames);
    this.reader = new RowReader(definition, columns);
    this.keeps = compileRowFilter(definition.rowFilter, columns);
  }

  parse(json: string): Dict {
    return parseRow(json, this.columnNames);
  }

  /** Null for a row that the task leaves out. It throws a `RowProblem` for one that it cannot render. */
  read(row: Dict, position = 0): ReviewedQuestion | null {
    if (!this.keeps(row)) return null;
    const wording = this.reader.asWritten(row);
    const { keys, targets } = wording;
    const options = optionsOf(wording);
    const answers = options.length > 0 ? keys.map((key) => options[key] ?? "") : targets;
    return { position, stem: stemOf(wording), options, keys, answers };
  }

  tryRead(row: Dict, position = 0): ReviewedQuestion | null {
    try {
      return this.read(row, position);
    } catch (error) {
      if (error instanceof RowProblem) return null;
      throw error;
    }
  }
}

/** Whether two questions ask the same, whatever their keys. */
export function askTheSame(first: ReviewedQuestion, second: ReviewedQuestion): boolean {
  return JSON.stringify([first.stem, first.options]) === JSON.stringify([second.stem, second.options]);
}
