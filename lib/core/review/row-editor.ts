import { invalidField } from "@/lib/core/errors";
import { parseRow, RowProblem } from "@/lib/core/harness/fields";
import { valueAt } from "@/lib/core/harness/option-sources";
import { toJson } from "@/lib/core/python/print";
import type { Dict } from "@/lib/core/python/values";
import { partsOf, pathName, type RowPart, replaced } from "./row-parts";
import { optionLabel, type ReviewedQuestion } from "./suspect";
import { askTheSame, type TaskRows } from "./task-rows";
import { type KeyColumn, traceKey } from "./trace-key";

export interface TextField {
  /** Its place in the row, such as `choices[2]`. */
  name: string;
  label: string;
  text: string;
}

export interface RowEdit {
  keys?: number[];
  /** New texts by the names of their fields. */
  texts?: Record<string, string>;
}

/** Changes one question by changing its row, and leaves every other part of the row as it is. */
export class RowEditor {
  private readonly row: Dict;
  private readonly key: KeyColumn | undefined;
  private readonly parts: (RowPart & TextField)[];

  constructor(
    private readonly rows: TaskRows,
    private readonly json: string,
    readonly question: ReviewedQuestion,
  ) {
    const row = rows.parse(json);
    this.row = row;
    this.key = traceKey(rows, row, question);
    const fields = partsOf(row).flatMap((part) => this.asField(part) ?? []);
    this.parts = fields.sort((a, b) => a.option - b.option);
  }

  /** Null when the key cannot be traced to a column, as when the task's template computes or fixes it. */
  get keyColumn(): string | null {
    return this.key ? pathName(this.key.path) : null;
  }

  /** The row's texts that show in the question or its answer. */
  get fields(): TextField[] {
    return this.parts.map(({ name, label, text }) => ({ name, label, text }));
  }

  /** The changed row as JSON text, or null if nothing changes. */
  edit({ keys, texts = {} }: RowEdit): string | null {
    const wanted = keys && [...new Set(keys)].sort((a, b) => a - b);
    const rekeyed = wanted && wanted.join() !== this.question.keys.toSorted((a, b) => a - b).join();
    const start = rekeyed ? this.withKeys(wanted) : this.row;
    let row = start;
    for (const [name, text] of Object.entries(texts)) {
      const part = this.parts.find((candidate) => candidate.name === name);
      if (!part)
        throw invalidField(
          "texts",
          `The question has no such text. It has ${this.parts.map((known) => known.name).join(", ")}.`,
        );
      if (text === part.text) continue;
      if (text.trim() === "") throw invalidField(`text:${name}`, `${part.label} cannot be empty.`);
      row = this.withText(row, part, text);
    }
    if (row === this.row) return null;
    this.requireSound(row, this.rows.read(start)?.keys ?? []);
    // Reading gave the row every column of its dataset.
    const own = parseRow(this.json, []);
    return toJson(new Map([...row].filter(([column]) => own.has(column))));
  }

  private withKeys(keys: number[]): Dict {
    const { name } = this.rows.definition;
    if (!this.key) {
      throw invalidField(
        "keys",
        `The key of this question cannot be traced to a column: "${name}" fixes or computes it. Edit the texts, or retire the question.`,
      );
    }
    const row = keys.length > 0 && this.key.write(keys);
    if (row) return row;
    throw invalidField(
      "keys",
      `The column ${this.keyColumn} cannot hold this key. Choose one of the question's options.`,
    );
  }

  /** A key that quotes its option is reworded with it. */
  private withText(row: Dict, { path, value }: RowPart, text: string): Dict {
    const changed = replaced(row, path, text);
    if (!this.key || valueAt(row, this.key.path) !== value || this.rows.tryRead(changed)) return changed;
    return replaced(changed, this.key.path, text);
  }

  private asField(part: RowPart) {
    const name = pathName(part.path);
    if (typeof part.value !== "string" || name === this.keyColumn) return undefined;
    const { question } = this;
    const probed = this.rows.tryRead(this.withText(this.row, part, `x${part.value}x`));
    if (!probed || (askTheSame(probed, question) && probed.answers.join() === question.answers.join()))
      return undefined;
    const moved = question.options.flatMap((option, place) =>
      probed.options[place] === option ? [] : place,
    );
    const [option = -1] = moved.length === 1 ? moved : [];
    const label =
      option < 0 ? name.replace(/^./, (first) => first.toUpperCase()) : `Option ${optionLabel(option)}`;
    return { ...part, name, label, text: part.value, option };
  }

  private requireSound(row: Dict, keys: number[]): void {
    try {
      const read = this.rows.read(row);
      if (!read)
        throw invalidField(
          "texts",
          "The task's row filter would leave this question out. Retire it instead.",
        );
      if (read.keys.join() !== keys.join())
        throw invalidField(
          "texts",
          "These texts would move the key to another option. Make the options differ.",
        );
    } catch (error) {
      throw error instanceof RowProblem
        ? invalidField("texts", `The task could not ask this: ${error.message}`)
        : error;
    }
  }
}
