import { Refusal } from "@/lib/core/errors";
import { parseJson } from "@/lib/core/python/literals";
import { type Dict, type Value, ValueError } from "@/lib/core/python/values";
import { UnknownName } from "@/lib/core/template/scope";
import { compileTemplate } from "@/lib/core/template/template";
import { suggestion } from "./nearest-name";

export type Field<Out = Value> = (row: Dict) => Out;

const LIKE_A_COLUMN = /^[\p{L}\p{N}_][\p{L}\p{N}_ ()#/-]{0,60}(?:\.\w+|\[\d+\])*$/u;

/** What is wrong with one row. `inRow` adds which row it is. */
export class RowProblem extends Error {
  constructor(
    readonly setting: string,
    problem: string,
  ) {
    super(`${setting} ${problem}`);
  }
}

/** Runs `read`, and turns a problem with the row into a Refusal. Rows are numbered from 1. */
export function inRow<Out>(where: string, position: number, read: () => Out): Out {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof RowProblem)) throw error;
    const details = { row: position + 1, setting: error.setting };
    throw new Refusal("invalid", `Row ${position + 1} of ${where}: ${error.message}`, { details });
  }
}

/** A row that lacks one of its dataset's columns has None there, as in Hugging Face datasets. */
export function parseRow(json: string, columns: readonly string[]): Dict {
  try {
    const row = parseJson(json);
    if (row instanceof Map) {
      for (const column of columns) if (!row.has(column)) row.set(column, null);
      return row;
    }
  } catch (error) {
    if (!(error instanceof ValueError)) throw error;
  }
  throw new RowProblem("The row", "is not a JSON object, or is nested too deeply.");
}

/** Turns a task's settings into functions of a row, given the dataset's columns. */
export class Columns {
  private readonly known: Set<string>;

  constructor(readonly names: readonly string[]) {
    this.known = new Set(names);
  }

  has(name: string): boolean {
    return this.known.has(name);
  }

  require(setting: string, name: string, hint = ""): void {
    if (this.has(name)) return;
    throw new Refusal("invalid", `${setting} ${this.unknown(name)}${hint}`, { details: { setting } });
  }

  column(setting: string, name: string): Field {
    this.require(setting, name);
    return (row) => row.get(name) ?? null;
  }

  /** lm-evaluation-harness would take a misspelt column for literal text, and give every row that text. */
  refuseBareName(setting: string, written: string): void {
    if (!/\p{L}/u.test(written) || !LIKE_A_COLUMN.test(written)) return;
    const hint = /[.[]/.test(written)
      ? `To look inside a column, write "{{${written}}}".`
      : `For fixed text, write "{{'${written}'}}".`;
    this.require(setting, written, ` ${hint}`);
  }

  template(setting: string, source: string): Field<string> {
    const render = compileTemplate(source);
    return (row) => {
      try {
        return render(row);
      } catch (error) {
        if (error instanceof UnknownName && !this.has(error.variable)) {
          throw new RowProblem(setting, this.unknown(error.variable));
        }
        if (!(error instanceof ValueError)) throw error;
        throw new RowProblem(setting, `cannot be rendered: ${error.message}.${this.emptyIn(row, source)}`);
      }
    };
  }

  /** A column as it is, or a template whose output is passed through `convert`. */
  field(setting: string, source: string, convert: (output: string) => Value = String): Field {
    if (this.has(source)) return this.column(setting, source);
    const render = this.template(setting, source);
    return (row) => convert(render(row));
  }

  /** Names the setting's column, for a message about its value. */
  describe(setting: string, source: unknown): string {
    if (typeof source !== "string") return setting;
    const used = this.has(source) ? [source] : this.usedIn(source);
    return used.length > 0 ? `${setting} (column ${used.join(", ")})` : setting;
  }

  private usedIn(source: string): string[] {
    const words = new Set(source.split(/[^\p{L}\p{N}_]+/u));
    return this.names.filter((name) => words.has(name));
  }

  private emptyIn(row: Dict, source: string): string {
    const used = this.usedIn(source);
    const empty = used.filter((name) => (row.get(name) ?? null) === null);
    if (empty.length > 0) return ` The row has nothing in the column ${empty.join(", ")}.`;
    return used.length > 0 ? ` Check the column ${used.join(", ")}.` : "";
  }

  private unknown(name: string): string {
    const listed = `The columns are ${this.names.slice(0, 50).join(", ")}.`;
    return `names the column "${name}", which the dataset does not have.${suggestion(name, this.names)} ${listed}`;
  }
}
