import { parseLiteral } from "@/lib/core/python/literals";
import { str } from "@/lib/core/python/print";
import { type Dict, integer, kindOf, numberOf, type Value, ValueError } from "@/lib/core/python/values";
import type { RowTemplates } from "./definition";
import { type Columns, type Field, RowProblem } from "./fields";
import type { OptionReader } from "./option-order";
import { LETTERS } from "./option-sources";

const DIGITS = /^\d{1,15}$/;

/** One set of `doc_to_…` settings, with lm-evaluation-harness's rules for reading their output. */
export class RowRenderer {
  /** A number when each choice is a text of its own: the place of the right one. */
  readonly text: Field;
  readonly target: Field;
  readonly replyPrefix: Field<string>;
  private readonly choiceList: Field | null;

  constructor(
    private readonly templates: RowTemplates,
    private readonly columns: Columns,
    options: OptionReader | null,
  ) {
    const { text, target, choices, replyPrefix } = templates;
    const letters = options && ((row: Dict) => lettersFor(options.texts(row).length));
    if (typeof text === "string") columns.refuseBareName("doc_to_text", text);
    if (typeof choices === "string") columns.refuseBareName("doc_to_choice", choices);
    if (typeof target === "string" && !(Array.isArray(choices) && choices.includes(target))) {
      columns.refuseBareName("doc_to_target", target);
    }
    this.choiceList =
      typeof choices === "string"
        ? columns.field("doc_to_choice", choices, literalOrText)
        : choices
          ? () => choices
          : letters;
    const asPlace = (output: string) => (this.choiceList && DIGITS.test(output) ? integer(output) : output);
    const asTarget = (output: string) => (/^\[.*\]$/s.test(output) ? literalOrText(output) : asPlace(output));
    this.text = typeof text === "string" ? columns.field("doc_to_text", text, asPlace) : () => text;
    this.target =
      typeof target === "string" ? columns.field("doc_to_target", target, asTarget) : () => target;
    this.replyPrefix = optionalText(columns, "gen_prefix", replyPrefix ?? "");
  }

  choices(row: Dict): string[] | null {
    if (!this.choiceList) return null;
    const list = this.choiceList(row);
    const isText = (item: Value) => typeof item === "string" || numberOf(item) !== undefined;
    if (Array.isArray(list) && list.length > 0 && list.every(isText)) return Array.from(list, str);
    const found = Array.isArray(list) ? "a list that is empty or holds something else" : kindOf(list);
    throw this.problem("doc_to_choice", `must give a list of texts, but gives ${found}.`);
  }

  /** The places of the choices that a target names, by place or by text. */
  keys(setting: "doc_to_text" | "doc_to_target", target: Value, choices: string[]): number[] {
    const keys = (Array.isArray(target) ? target : [target]).map((key) => {
      const place = typeof key === "string" ? placeOfText(key, choices) : numberOf(key);
      if (place !== undefined && place in choices) return place;
      const found = place === undefined ? kindOf(key) : typeof key === "string" ? "text" : "a number";
      const fix = `A key is a choice's exact text, or its place from 0 to ${choices.length - 1}.`;
      throw this.problem(setting, `gives ${found} that is not one of the ${choices.length} choices. ${fix}`);
    });
    if (keys.length === 0) throw this.problem(setting, "gives an empty list, so no choice is right.");
    return [...new Set(keys)];
  }

  /** A text or an answer, which an empty cell must not turn into the word "None". */
  required(setting: "doc_to_text" | "doc_to_target", value: Value | undefined): string {
    if (value === null || value === undefined)
      throw this.problem(setting, "is empty. Fill it in, or remove the row.");
    return str(value);
  }

  problem(setting: "doc_to_text" | "doc_to_target" | "doc_to_choice", problem: string): RowProblem {
    const { text, target, choices } = this.templates;
    const source = { doc_to_text: text, doc_to_target: target, doc_to_choice: choices }[setting];
    return new RowProblem(setting, `${this.columns.describe("", source).trimStart()} ${problem}`.trimStart());
  }
}

export function optionalText(columns: Columns, setting: string, source: string): Field<string> {
  if (!source) return () => "";
  const field = columns.field(setting, source);
  return (row) => str(field(row) ?? "");
}

/** A spreadsheet's cells are text, so digits are a place unless they could be a choice's own text. */
function placeOfText(key: string, choices: string[]): number {
  const isPlace = DIGITS.test(key) && !choices.some((choice) => DIGITS.test(choice));
  return isPlace ? Number(key) : choices.indexOf(key);
}

function lettersFor(count: number): string[] {
  if (count >= 2 && count <= LETTERS.length) return LETTERS.slice(0, count);
  throw new RowProblem("options_column", `holds ${count} options, and lettered questions have 2 to 26.`);
}

function literalOrText(output: string): Value {
  try {
    return parseLiteral(output);
  } catch (error) {
    if (error instanceof ValueError) return output;
    throw error;
  }
}
