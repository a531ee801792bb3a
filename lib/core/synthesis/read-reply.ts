import type { Generation } from "@/lib/core/inference/model";
import type { Pair } from "./categories";

/** A label as models dress it: "Question:", "**Q1:**", "((Q)):", or a heading on a line of its own. */
function label(word: string): string {
  const name = `(?:${word}|${word[0]})(?: ?\\d{1,2})?`;
  const colon = `(?:\\d{1,2}\\. )?[*_#>( \\t-]{0,12}${name}[*_) ]{0,6}:(?:[*_]{1,3}(?=\\s|$))?`;
  return `(?:${colon}|[*# ]{0,8}${word}[* ]{0,4}$)`;
}

const QUESTION = new RegExp(`^${label("question")}`, "im");
const ANSWER = new RegExp(`^${label("answer")}|(?<=[?.] )[*_]{0,3}answer[*_]{0,3}:[*_]{0,3}`, "im");
const FENCE = /^```\w*$/gm;

function splitAt(text: string, mark: RegExp): [string, string | undefined] {
  const found = mark.exec(text);
  return found ? [text.slice(0, found.index), text.slice(found.index + found[0].length)] : [text, undefined];
}

const hasWords = (text: string) => /\p{L}/u.test(text);

/** The reply's first pair. Small models often go on to a second, which shows that the first is whole. */
export function readPair({ text, cutOff }: Generation): Pair | "cut_off" | "format" {
  const [head, tail] = splitAt(text.replaceAll("\r\n", "\n").replace(FENCE, ""), ANSWER);
  if (tail === undefined) return cutOff ? "cut_off" : "format";
  const [answer, nextPair] = splitAt(tail, QUESTION);
  if (cutOff && nextPair === undefined) return "cut_off";
  const [, labelled] = splitAt(head, QUESTION);
  // Without its label, only a lone line that asks something is surely the question.
  const question = labelled ?? (/^[^\n]+\?$/.test(head.trim()) ? head : "");
  const single = !QUESTION.test(question) && !ANSWER.test(answer);
  if (!single || !hasWords(question) || !hasWords(answer)) return "format";
  return { question: question.trim(), answer: answer.trim() };
}

/** The word opens a line or follows "Verdict:", and is not the start of a sentence such as "Pass only if". */
const VERDICT = /(?:^ ?|\bverdict(?: is)? ?:? ?)(pass|fail)(?:e[ds])? ?(?=$|[.!:,;(–—-])/gim;
const ECHOED_FORM = /\b(pass|fail) ?(?:or|\/|,) ?(?:verdict: ?)?(?:pass|fail)\b/i;

/** Null unless the judge plainly said one thing. A pass that was cut off might have been taken back. */
export function readVerdict({ text, cutOff }: Generation): { passed: boolean; reason: string } | null {
  const plain = text.replace(/[*_#`"\r]/g, "").replace(/[ \t]+/g, " ");
  const said = new Set([...plain.matchAll(VERDICT)].map(([, word]) => word?.toLowerCase()));
  const passed = said.has("pass");
  if (said.size !== 1 || ECHOED_FORM.test(plain) || (passed && cutOff)) return null;
  const reason = plain
    .replace(VERDICT, "")
    .replace(/\b(?:reason|verdict):/gi, "")
    .replace(/^[\s.!:,;–—-]+/, "");
  return { passed, reason: reason.replace(/\s+/g, " ").trim() };
}
