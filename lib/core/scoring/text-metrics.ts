import { z } from "zod";
import type { NamedStep } from "@/lib/core/harness/definition";
import { finalNumber, numbersMatch } from "./numbers";
import { readOptions } from "./options";
import { compileRegex } from "./python-regex";

const ASCII_PUNCTUATION = /[!-/:-@[-`{-~]/g;

const exactOptions = z.object({
  regexes_to_ignore: z.array(z.string()).nullish(),
  ignore_case: z.boolean().default(false),
  ignore_punctuation: z.boolean().default(false),
  ignore_numbers: z.boolean().default(false),
});

/** Compares an answer with one right answer. */
export type TextMetric = (answer: string, target: string) => number;

function exactMatch(step: NamedStep): TextMetric {
  const options = readOptions(exactOptions, step);
  const ignored = (options.regexes_to_ignore ?? []).map(compileRegex);
  function simplify(written: string): string {
    let text = ignored.reduce((rest, regex) => rest.replace(regex, ""), written);
    if (options.ignore_case) text = text.toLowerCase();
    if (options.ignore_punctuation) text = text.replace(ASCII_PUNCTUATION, "");
    return options.ignore_numbers ? text.replace(/[0-9]/g, "") : text;
  }
  return (answer, target) => Number(simplify(answer) === simplify(target));
}

function numericMatch(step: NamedStep): TextMetric {
  const { tolerance } = readOptions(z.object({ tolerance: z.number().nonnegative().default(0) }), step);
  return (answer, target) => {
    const [given, right] = [finalNumber(answer), finalNumber(target)];
    return Number(given !== null && right !== null && numbersMatch(given, right, tolerance));
  };
}

function wordsOf(text: string): string[] {
  const words = text.toLowerCase().replace(ASCII_PUNCTUATION, "").split(/\s+/);
  return words.filter((word) => !["", "a", "an", "the"].includes(word));
}

/** SQuAD's F1 over words, without case, punctuation or articles. */
function tokenF1(answer: string, target: string): number {
  const [given, right] = [wordsOf(answer), wordsOf(target)];
  if (right.length === 0) return Number(answer.trim().toLowerCase() === target.trim().toLowerCase());
  const unmatched = new Map<string, number>();
  for (const word of right) unmatched.set(word, (unmatched.get(word) ?? 0) + 1);
  let shared = 0;
  for (const word of given) {
    const left = unmatched.get(word) ?? 0;
    if (left === 0) continue;
    unmatched.set(word, left - 1);
    shared++;
  }
  return (2 * shared) / (given.length + right.length);
}

/** Null for the judge, which compares nothing itself. */
export function createTextMetric(step: NamedStep): TextMetric | null {
  if (step.name === "exact_match") return exactMatch(step);
  if (step.name === "numeric_match") return numericMatch(step);
  if (step.name === "token_f1") return tokenF1;
  readOptions(z.object({ rubric: z.string().trim().min(1).optional() }), step);
  return null;
}
