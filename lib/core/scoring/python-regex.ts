import { messageOf, Refusal } from "@/lib/core/errors";
import { WHITESPACE } from "@/lib/core/python/whitespace";

const WORD = String.raw`\p{L}\p{N}_`;
const SETS: Record<string, string> = { d: String.raw`\p{Nd}`, w: WORD, s: WHITESPACE };
const ANCHORS: Record<string, string> = {
  A: "(?<![^])",
  Z: "(?![^])",
  b: `(?:(?<=[${WORD}])(?![${WORD}])|(?<![${WORD}])(?=[${WORD}]))`,
  B: `(?:(?<=[${WORD}])(?=[${WORD}])|(?<![${WORD}])(?![${WORD}]))`,
};

const ESCAPE = String.raw`\\(?:x\p{AHex}{2}|u\p{AHex}{4}|U\p{AHex}{8}|0[0-7]{0,2}|[0-7]{3}|\d\d?|[^])`;
const CLASS_ITEM = new RegExp(`${ESCAPE}|[^]`, "gu");
const TOKEN = new RegExp(
  [
    ESCAPE,
    String.raw`\[\^?\]?(?:\\[^]|[^\]\\])*\]`,
    String.raw`\(\?(?:#[^)]*\)|P=\w+\)|P<\w+>|<?[=!]|[a-zA-Z-]*:)`,
    String.raw`\{(?:\d+|\d*,\d*)\}`,
    "[^]",
  ].join("|"),
  "uy",
);

const literal = (code: number) => `\\u{${code.toString(16)}}`;

/** An escape that stands for one character, or a back-reference. */
function translateCharacter(token: string): string {
  const body = token.slice(1);
  if (/^[xuU]./.test(body)) return literal(Number.parseInt(body.slice(1), 16));
  if (/^(?:0|[0-7]{3})/.test(body)) return literal(Number.parseInt(body, 8));
  if (/^(?:[fnrtv]|\d+)$/.test(body)) return `\\${body}`;
  if (body === "a") return literal(7);
  if (/^[a-z]$/i.test(body)) throw new Error(`the escape ${token} is not supported`);
  return literal(body.codePointAt(0) ?? 0);
}

function translateClass(token: string): string {
  const negated = token[1] === "^";
  // A JavaScript class cannot hold a negated set such as \W, so each becomes an alternative.
  const complements: string[] = [];
  const members = token.slice(negated ? 2 : 1, -1).replace(CLASS_ITEM, (item) => {
    if (item[0] !== "\\") return "[]^".includes(item) ? `\\${item}` : item;
    const letter = item.slice(1);
    if (!/^[DWS]$/.test(letter)) return letter === "b" ? item : (SETS[letter] ?? translateCharacter(item));
    complements.push(`[^${SETS[letter.toLowerCase()]}]`);
    return "";
  });
  if (complements.length === 0) return `[${negated ? "^" : ""}${members}]`;
  return `(?:(?${negated ? "!" : "="}[${members}]|${complements.join("|")})[^])`;
}

function translateEscape(token: string): string {
  const letter = token.slice(1);
  const isSet = /^[dws]$/i.test(letter);
  if (isSet) return `[${SETS[letter] ?? `^${SETS[letter.toLowerCase()]}`}]`;
  return ANCHORS[letter] ?? translateCharacter(token);
}

function translateToken(token: string, flags: string): string {
  if (token === ".") return flags.includes("s") ? "[^]" : String.raw`[^\n]`;
  if (token === "^") return flags.includes("m") ? String.raw`(?<![^\n])` : token;
  if (token === "$") return flags.includes("m") ? String.raw`(?![^\n])` : String.raw`(?=\n?$)`;
  if (token.length === 1) return "{}]".includes(token) ? `\\${token}` : token;
  if (token[0] === "\\") return translateEscape(token);
  if (token[0] === "[") return translateClass(token);
  if (token.startsWith("(?#")) return "";
  if (/^\(\?[a-zA-Z-]+:$/.test(token))
    throw new Error("flags for part of a pattern are not supported, so put them at its start");
  return token
    .replace(/^\(\?P=(\w+)\)/, "\\k<$1>")
    .replace("(?P<", "(?<")
    .replace("{,", "{0,");
}

function translate(pattern: string): RegExp {
  const header = /^(?:\(\?[imsux]+\))*/.exec(pattern)?.[0] ?? "";
  const verbose = header.includes("x");
  let source = "";
  let inComment = false;
  for (let at = header.length; at < pattern.length; ) {
    TOKEN.lastIndex = at;
    const token: string = (inComment ? pattern[at] : TOKEN.exec(pattern)?.[0]) ?? " ";
    at += token.length;
    inComment = verbose && (token === "#" || (inComment && token !== "\n"));
    if (!inComment && !(verbose && /^[\t-\r ]$/.test(token))) source += translateToken(token, header);
  }
  return new RegExp(source, header.includes("i") ? "giu" : "gu");
}

/** A global expression that matches as the pattern does in Python. It can run for ever: use it within a deadline. */
export function compileRegex(pattern: string): RegExp {
  try {
    return translate(pattern);
  } catch (error) {
    // The engine's message starts by quoting the translated pattern, which the user never wrote.
    const cause = messageOf(error).split(": ").at(-1)?.toLowerCase();
    throw new Refusal("invalid", `The regular expression "${pattern}" cannot be used: ${cause}.`, {
      cause: error,
    });
  }
}
