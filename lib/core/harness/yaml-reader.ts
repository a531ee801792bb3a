import { isAlias, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, type YAMLError } from "yaml";
import { Refusal } from "@/lib/core/errors";
import { endOfQuoted } from "@/lib/core/python/literals";
import { str } from "@/lib/core/python/print";
import { type Dict, Float, type Value } from "@/lib/core/python/values";
import { readPlainScalar } from "./yaml-scalars";

export type Path = readonly PropertyKey[];

export interface Place {
  file: string;
  line: number;
}

export interface YamlFile {
  value: Value;
  /** Where a value is written, or the nearest value that holds it. */
  locate(path: Path): Place;
  /** The values tagged `!function`. */
  functions: Path[];
}

const MAX_LENGTH = 1_000_000;
const MAX_VALUES = 200_000;
const MAX_DEPTH = 50;
const MAX_FUNCTIONS = 100;
const MAX_REPAIRS = 50;
const STANDARD_TAG = /^tag:yaml.org,2002:(str|null|bool|int|float|seq|map)$/;

export function refusalAt(place: Place, problem: string, cause?: unknown): Refusal {
  return new Refusal("invalid", `${place.file}, line ${place.line}: ${problem}`, {
    details: { ...place },
    cause,
  });
}

/** Reads YAML as PyYAML does, since that is what task files are written for. */
export function readYaml(source: string, file: string): YamlFile {
  if (source.length > MAX_LENGTH) {
    throw refusalAt(
      { file, line: 1 },
      "A task file holds at most 1,000,000 characters. Put its rows in a dataset.",
    );
  }
  const { document, lineCounter } = parseLeniently(source.replace(/\r\n?/g, "\n"));
  const placeAt = (offset = 0) => ({ file, line: Math.max(1, lineCounter.linePos(offset).line) });
  const [error] = document.errors;
  if (error) throw refusalAt(placeAt(error.pos[0]), `This is not valid YAML. ${explain(error, source)}`);

  const offsets = new Map<string, number | undefined>();
  const anchors = new Map<string, unknown>();
  const functions: Path[] = [];
  let size = 0;
  const read = (node: unknown, path: Path): Value => {
    if (!isNode(node)) return null;
    const refuse = (problem: string) => refusalAt(placeAt(node.range?.[0]), problem);
    size += isScalar(node) ? 1 + String(node.value).length / 10 : 1;
    if (size > MAX_VALUES || path.length > MAX_DEPTH)
      throw refuse("The file is too large or too deeply nested.");
    if (isAlias(node)) {
      if (!anchors.has(node.source))
        throw refuse("A * refers to no anchor. Put text that starts with * in quotes.");
      return read(anchors.get(node.source), path);
    }
    if (node.anchor) anchors.set(node.anchor, node);
    const standard = STANDARD_TAG.exec(node.tag ?? "")?.[1];
    if (functions.length > MAX_FUNCTIONS) throw refuse("!function is used, and a task cannot run Python.");
    if (node.tag === "!function") functions.push(path);
    else if (node.tag && !standard) throw refuse(`The tag ${node.tag} is not supported. Remove it.`);
    if (isScalar(node)) {
      const text = String(node.value ?? "");
      if (standard === "float") return new Float(Number(text));
      const typed = standard ? standard !== "str" : node.type === "PLAIN";
      return typed ? readPlainScalar(text) : text;
    }
    const child = (item: unknown, key: string | number, written = item) => {
      if (isNode(written)) offsets.set([...path, key].join("\n"), written.range?.[0]);
      return read(item, [...path, key]);
    };
    if (isSeq(node)) return node.items.map((item, place) => child(item, place));
    const mapping: Dict = new Map();
    for (const pair of node.items) {
      if (isMap(pair.key)) throw refuse("A value that starts with {{ must be in quotes.");
      const key = read(pair.key, [...path, ""]);
      const value = child(pair.value, str(key), pair.key);
      if (key !== "<<") mapping.set(key, value);
      else for (const merged of [value].flat()) mergeUnder(mapping, merged);
    }
    return mapping;
  };
  const locate = (path: Path): Place => {
    const offset = offsets.get(path.join("\n"));
    return offset === undefined && path.length > 0 ? locate(path.slice(0, -1)) : placeAt(offset);
  };
  return { value: read(document.contents, []), locate, functions };
}

function mergeUnder(mapping: Dict, merged: Value): void {
  if (merged instanceof Map)
    for (const [key, value] of merged) if (!mapping.has(key)) mapping.set(key, value);
}

/** PyYAML lets a quoted text go on in lines of any indentation, so such lines are indented and read again. */
function parseLeniently(source: string) {
  const first = parse(source);
  let [text, attempt] = [source, first];
  for (let repairs = 0; repairs < MAX_REPAIRS && repairs * text.length < 2 * MAX_LENGTH; repairs++) {
    const start = attempt.openQuote;
    const end = start === undefined ? -1 : closingOf(text, start);
    if (start === undefined || end < 0) break;
    const indent = " ".repeat(Math.min(80, start - text.lastIndexOf("\n", start)));
    text = text.slice(0, start) + text.slice(start, end).replaceAll("\n", `\n${indent}`) + text.slice(end);
    if (text.length > 2 * MAX_LENGTH) break;
    attempt = parse(text);
  }
  return attempt.document.errors.length === 0 ? attempt : first;
}

function parse(text: string) {
  const lineCounter = new LineCounter();
  const options = { schema: "failsafe", uniqueKeys: false, prettyErrors: false, lineCounter };
  const document = parseDocument(text, options);
  const [error] = document.errors;
  const openQuote = error && firstOpenQuote(document.contents, text, MAX_DEPTH);
  // The parser reports an unclosed quote where it gave up, not where the text began.
  if (error && openQuote !== undefined && /quote/.test(error.message)) error.pos[0] = openQuote;
  return { document, lineCounter, openQuote };
}

/** Where the first quoted text starts that the parser cut short. */
function firstOpenQuote(node: unknown, text: string, depth: number): number | undefined {
  if (isScalar(node) && node.range && node.type?.startsWith("QUOTE")) {
    return closingOf(text, node.range[0]) === node.range[1] ? undefined : node.range[0];
  }
  if (depth === 0 || !(isMap(node) || isSeq(node))) return undefined;
  for (const child of isMap(node) ? node.items.flatMap((pair) => [pair.key, pair.value]) : node.items) {
    const start = firstOpenQuote(child, text, depth - 1);
    if (start !== undefined) return start;
  }
}

/** The place after the closing quote, or -1. */
function closingOf(text: string, start: number): number {
  if (text[start] === '"') return endOfQuoted(text, start);
  let end = text.indexOf("'", start + 1);
  while (end >= 0 && text[end + 1] === "'") end = text.indexOf("'", end + 2);
  return end < 0 ? -1 : end + 1;
}

/** The parser's own message can quote the file, which may hold example questions. */
function explain(error: YAMLError, source: string): string {
  if (/^ *\u00a0|^[ \w]+:\u00a0/m.test(source)) return "Replace its non-breaking spaces with ordinary ones.";
  const reason = error.message.replace(/: ".*/s, "");
  return `${reason}. Check the indentation, and put text that holds ": ", "#" or "{{" in quotes.`;
}
