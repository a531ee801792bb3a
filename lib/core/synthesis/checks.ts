import type { Pair } from "./categories";
import type { Rejection } from "./outcomes";

const SPELT = "zero one two three four five six seven eight nine ten eleven twelve".split(" ");
const NUMBER = /(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?/g;
const LIST_MARK = /^[ \t]*\d{1,2}[.)](?=\s)|(?<=^|\s)\(?\d{1,2}\)(?=\s)/gm;
const ACRONYM = /(?<![\p{L}\d])[A-Z][a-z]?[A-Z]+(?=s?(?!\p{L}))/gu;
const STRESSED = new Set(["YES", "NO", "NOT"]);
const POINTED_AT = "(?:given|provided|above|preceding)";
const MENTION = new RegExp(
  `\\b(?:(?:the|this) (?:original |source |input )?(text|passage|excerpt|input)\\b( \\p{L}+)?` +
    `|${POINTED_AT} (?:text|passage|excerpt|input|context|document|information)\\b` +
    `|(?:mentioned|described|stated) above\\b)`,
  "giu",
);
/** Of a pair's longer words. The rest may be the model's own, as in a paraphrase. */
const LEAST_SHARED = 0.25;
const STEM = 5;

const wordsOf = (text: string): string[] => text.toLowerCase().match(/\p{L}+/gu) ?? [];
const numbersOf = (text: string): string[] => text.match(NUMBER) ?? [];
const amountOf = (number: string) => Number(number.replaceAll(",", ""));
const stemsOf = (words: string[]) =>
  words.flatMap((word) => (word.length >= STEM ? word.slice(0, STEM) : []));

function repeats({ question, answer }: Pair): boolean {
  const sentences = answer.split(/(?<=[.?!])\s+|\n+/).filter((sentence) => sentence.length > 30);
  return new Set(sentences).size < sentences.length || wordsOf(answer).join() === wordsOf(question).join();
}

/**
 * Gives the checks that cost no model call, for pairs written from `source`. `invents` names the part that
 * was asked to depart from it, whose numbers are then free.
 */
export function checksFor(source: string, invents?: keyof Pair): (pair: Pair) => Rejection | undefined {
  const words = wordsOf(source);
  const phrases = ` ${words.join(" ")} `;
  const known = new Set([...words, ...(source.includes(".") ? wordsOf(source.replaceAll(".", "")) : [])]);
  const stems = new Set(stemsOf(words));
  const amounts = new Set(numbersOf(source).map(amountOf));
  const isKnown = (word: string) => known.has(word) || known.has(`${word}s`);
  const isCited = (amount: number) => amounts.has(amount) || known.has(SPELT[amount] ?? "");

  return (pair) => {
    const whole = `${pair.question}\n${pair.answer}`;
    for (const [phrase, noun, next] of whole.matchAll(MENTION)) {
      // "The passage of lines" is a term, if the source uses it.
      if (next && phrases.includes(` ${noun}${next} `.toLowerCase())) continue;
      const quoted = phrase.slice(0, phrase.length - (next?.length ?? 0));
      return { reason: "mentions_source", detail: `It says "${quoted}", which the reader cannot see.` };
    }
    const factual = invents ? pair[invents === "answer" ? "question" : "answer"] : whole;
    const number = numbersOf(factual.replace(LIST_MARK, "")).find((one) => !isCited(amountOf(one)));
    if (number) return { reason: "number", detail: `The number ${number} is not in the source.` };
    const acronym = whole.match(ACRONYM)?.find((one) => !STRESSED.has(one) && !isKnown(one.toLowerCase()));
    if (acronym) return { reason: "acronym", detail: `The acronym ${acronym} is not in the source.` };
    if (repeats(pair)) return { reason: "repeats", detail: "The answer repeats itself or the question." };
    const used = stemsOf(wordsOf(whole));
    if (used.filter((stem) => stems.has(stem)).length < used.length * LEAST_SHARED) {
      return { reason: "unrelated", detail: "It uses too few of the source's own terms." };
    }
  };
}
