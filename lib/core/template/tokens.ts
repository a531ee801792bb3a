import { decodeEscapes, endOfQuoted } from "@/lib/core/python/literals";
import { ValueError } from "@/lib/core/python/values";
import { lstrip, rstrip } from "@/lib/core/python/whitespace";

export interface Token {
  type: string;
  value: string;
  /** Which pair of brackets it stands in: the parser's tree forgets parentheses. */
  group?: number;
}

const SYMBOLS = new Map(
  Object.entries({
    OpenParen: "(",
    CloseParen: ")",
    OpenSquareBracket: "[",
    CloseSquareBracket: "]",
    OpenCurlyBracket: "{",
    CloseCurlyBracket: "}",
    Comma: ",",
    Dot: ".",
    Colon: ":",
    Pipe: "|",
    Equals: "=",
    AdditiveBinaryOperator: "+ - ~",
    MultiplicativeBinaryOperator: "* / // %",
    ExponentiationBinaryOperator: "**",
    ComparisonBinaryOperator: "< > <= >= == !=",
  }).flatMap(([type, symbols]) => symbols.split(" ").map((symbol) => [symbol, type] as const)),
);
const OPENING = /\{([{%#])([-+]?)/g;
const RAW = /\s*raw\s*(-?)%\}(?:(.*?)\{%(-?)\s*endraw\s*-?%\})?/sy;
const PIECE = /\s+|((?<!\.)\d+\.\d+|\d+)|([\p{ID_Start}_]\p{ID_Continue}*)|\*\*|\/\/|[<>=!]=|./suy;
const MAX_BRACKETS = 50;

/**
 * Jinja2's tokens, in the form that @huggingface/jinja parses. That package's own lexer rejects
 * non-ASCII names, escapes such as `\s` and raw blocks, and trims by JavaScript's rules.
 */
export function tokenize(template: string): Token[] {
  const source = template.replace(/\r\n?/g, "\n");
  const tokens: Token[] = [];
  let place = 0;
  let trimNext = false;
  for (;;) {
    OPENING.lastIndex = place;
    const opening = OPENING.exec(source);
    tokens.push(textToken(source.slice(place, opening?.index), trimNext, opening?.[2] === "-"));
    if (!opening) return tokens.filter((token) => token.type !== "Text" || token.value);
    RAW.lastIndex = place = OPENING.lastIndex;
    const raw = opening[1] === "%" && RAW.exec(source);
    if (raw) {
      if (raw[2] === undefined) throw new ValueError("an {% endraw %} is missing");
      tokens.push(textToken(raw[2], raw[1] === "-", raw[3] === "-"));
      place = RAW.lastIndex;
    } else if (opening[1] === "#") {
      place = source.indexOf("#}", place) + 2;
      if (place === 1) throw new ValueError("a {# is never closed");
    } else {
      place = readTag(source, place, opening[1] === "{" ? "Expression" : "Statement", tokens);
    }
    trimNext = source[place - 3] === "-";
  }
}

function textToken(text: string, trimStart: boolean, trimEnd: boolean): Token {
  const value = trimStart ? lstrip(text) : text;
  return { type: "Text", value: trimEnd ? rstrip(value) : value };
}

function readTag(source: string, start: number, kind: "Expression" | "Statement", tokens: Token[]): number {
  const close = kind === "Expression" ? "}}" : "%}";
  const groups = [start];
  tokens.push({ type: `Open${kind}`, value: "" });
  for (let place = start; place < source.length; ) {
    const end = source[place] === "-" ? place + 1 : place;
    if (groups.length === 1 && source.startsWith(close, end)) {
      tokens.push({ type: `Close${kind}`, value: close });
      return end + 2;
    }
    if (source[place] === "'" || source[place] === '"') {
      const after = endOfQuoted(source, place);
      if (after < 0) throw new ValueError("a quote is never closed");
      tokens.push({ type: "StringLiteral", value: decodeEscapes(source.slice(place + 1, after - 1)) });
      place = after;
      continue;
    }
    PIECE.lastIndex = place;
    const [value = "", number, name] = PIECE.exec(source) ?? [];
    place += value.length;
    if (!value.trim()) continue;
    const type = number ? "NumericLiteral" : name ? "Identifier" : SYMBOLS.get(value);
    if (type?.startsWith("Open")) groups.push(place);
    if (type?.startsWith("Close")) groups.pop();
    if (!type || groups.length === 0)
      throw new ValueError(`"${value}" is out of place; a tag ends with ${close}`);
    if (groups.length > MAX_BRACKETS) throw new ValueError("its brackets are nested too deeply");
    tokens.push({ type, value, group: groups.at(-1) });
  }
  throw new ValueError(`a tag is never closed with ${close}`);
}
