import { compact, members, valueEnd, withoutNonFinite } from "./json-text";
import { LIMITS } from "./limits";
import { badFile, badLine, tooLarge } from "./refusals";
import type { DataFile } from "./source";
import { readText } from "./text";

export type JsonRow =
  { line: number; text: string; value: Record<string, unknown> } | { line: number; problem: string };

/** Keys under which an object that is a whole file holds its rows. */
const WRAPPER_KEY = /^(?:data|rows|items|records|questions|examples)$/i;

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

function toRow(source: string, line: number): JsonRow {
  let text = source;
  let value = parsed(text);
  if (value === undefined) {
    text = withoutNonFinite(text);
    value = parsed(text);
  }
  if (value === undefined)
    return { line, problem: "It is not valid JSON. Check its quotes, commas and brackets." };
  if (!isObject(value)) return { line, problem: 'A row must be a JSON object, such as {"question": "…"}.' };
  return { line, value, text: (/[\r\n]/.test(text) ? compact(text) : text).toWellFormed() };
}

/** Cuts JSON Lines, a JSON list or objects that follow each other into rows, as the text arrives. */
class JsonCutter {
  pending = "";
  /** Inside the brackets of a list. */
  inList = false;
  sawList = false;

  constructor(public line = 1) {}

  cut(more: string, last: boolean): JsonRow[] {
    const text = this.pending + more;
    const rows: JsonRow[] = [];
    let at = this.#skipBetweenRows(text, 0);
    while (at < text.length) {
      const end = this.#rowEnd(text, at, last);
      if (end < 0) break;
      const source = text.slice(at, end);
      rows.push(toRow(source.trimEnd(), this.line));
      for (let n = source.indexOf("\n"); n >= 0; n = source.indexOf("\n", n + 1)) this.line++;
      at = this.#skipBetweenRows(text, end);
    }
    this.pending = text.slice(at);
    return rows;
  }

  /** Passes over a list's punctuation, and over comment lines and Markdown fences. */
  #skipBetweenRows(text: string, from: number): number {
    for (let at = from; at < text.length; at++) {
      const mark = text[at] as string;
      if (mark === "\n") this.line++;
      else if (mark === (this.inList ? "]" : "[")) [this.inList, this.sawList] = [!this.inList, true];
      else if ("`/#".includes(mark) && text.includes("\n", at)) at = text.indexOf("\n", at) - 1;
      else if (!" \t\r,\uFEFF".includes(mark)) return at;
    }
    return text.length;
  }

  /** A broken row of JSON Lines ends with its line, so that it does not take the rows below with it. */
  #rowEnd(text: string, at: number, last: boolean): number {
    const lineEnd = this.inList ? -1 : text.indexOf("\n", at);
    if (lineEnd >= 0 && text[at] !== "{") return lineEnd;
    if (lineEnd >= 0 && text[lineEnd + 1] === "{") {
      const end = valueEnd(text, at, lineEnd);
      return end < 0 ? lineEnd : end;
    }
    const end = valueEnd(text, at);
    if (end >= 0) return Math.max(end, at + 1);
    return last ? text.length : -1;
  }
}

/** The rows inside an object such as `{"version": 1, "questions": […]}`, if that is what `row` is. */
function unwrapped(row: JsonRow, source: string): JsonRow[] | undefined {
  if ("problem" in row) return undefined;
  const lists = Object.entries(row.value).filter(([, value]) => Array.isArray(value) && isObject(value[0]));
  const key = lists.find(([name]) => WRAPPER_KEY.test(name))?.[0];
  if (key === undefined) return undefined;
  const list = new Map(members(source)).get(key) ?? "";
  return new JsonCutter(source.slice(0, source.indexOf(list)).split("\n").length).cut(list, true);
}

/** The objects of a JSON or JSON Lines file, each with its line or with why it is not one. */
export async function* readJson(file: DataFile): AsyncGenerator<JsonRow[]> {
  const cutter = new JsonCutter();
  // Until a second row shows, the first may be a wrapper around the real ones.
  let held: { rows: JsonRow[]; source: string } | undefined = { rows: [], source: "" };
  let waiting = "";
  for await (const text of readText(file)) {
    if (held) held.source += text;
    waiting += text;
    // A long row is scanned again only when it has doubled.
    const limit = held ? LIMITS.document : LIMITS.row;
    if (waiting.length < cutter.pending.length && waiting.length + cutter.pending.length <= limit) continue;
    let rows = cutter.cut(waiting, false);
    waiting = "";
    if (cutter.pending.length > limit) {
      const fix = "Write the rows as JSON Lines or as a plain JSON list.";
      throw tooLarge(`The object at line ${cutter.line} of ${file.name}`, limit, fix);
    }
    if (held) {
      rows = held.rows = held.rows.concat(rows);
      if (rows.length < 2 && !cutter.sawList) continue;
      held = undefined;
    }
    yield rows;
  }
  const rows = (held?.rows ?? []).concat(cutter.cut(`${waiting}\n`, true));
  if (cutter.inList && rows.every((row) => "text" in row)) {
    throw badFile(file, "ends before its list is closed with ]. It may be cut short.");
  }
  const inner = held && !cutter.sawList && rows.length === 1 && rows[0] && unwrapped(rows[0], held.source);
  yield inner || rows;
}

export async function* readJsonRows(file: DataFile): AsyncGenerator<string[]> {
  for await (const rows of readJson(file)) {
    yield rows.map((row) => {
      if ("problem" in row) throw badLine(file, row.line, row.problem);
      return row.text;
    });
  }
}
