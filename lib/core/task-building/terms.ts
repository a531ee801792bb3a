import { groupBy } from "@/lib/core/collections";
import type { Paragraph } from "./prose";
import { DETERMINERS, FUNCTION_WORDS, overlap, stemsIn, WORD } from "./words";

/** A place where a term stands as a whole phrase, between function words or punctuation. */
export interface Slot {
  text: string;
  paragraph: Paragraph;
  sentence: string;
  start: number;
  /** The word before and after it, or the punctuation. */
  before: string;
  after: string;
}

/** A term as one document uses it. */
export interface Term {
  text: string;
  stems: Set<string>;
  slots: Slot[];
  /** The document's other terms that could stand in its place, likeliest first. */
  rivals(): Term[];
}

const TOKEN = new RegExp(`${WORD.source}|\\S`, "gu");
const [FEWEST_USES, MOST_WORDS, RIVALS] = [3, 3, 12];
/** A subject's own word, once used, is soon used again; a general word is not (Church and Gale, 1995). */
const USES_PER_PASSAGE = 1.5;
const VAGUE =
  /^(?:additional|appropriate|best|certain|different|greate\w+|important|new|particular|specific|unique) /;

const isContent = (token = "") => /^\p{L}/u.test(token) && !FUNCTION_WORDS.has(token.toLowerCase());

interface Usage {
  uses: number;
  passages: Set<unknown>;
  /** Uses at the end of a phrase, where no adjective stands; and before an article, as a verb does. */
  ending: number;
  governing: number;
}

function scan(paragraphs: Paragraph[]) {
  const slots: Slot[] = [];
  const usages = new Map<string, Usage>();
  for (const paragraph of paragraphs) {
    for (const sentence of paragraph.sentences) {
      if (!sentence) continue;
      const tokens = [...sentence.matchAll(TOKEN)];
      let from = 0;
      for (const [at, { 0: word, index }] of tokens.entries()) {
        if (!isContent(word)) {
          from = at + 1;
          continue;
        }
        const after = tokens[at + 1]?.[0] ?? "";
        const usage = usages.get(word) ?? { uses: 0, passages: new Set(), ending: 0, governing: 0 };
        usages.set(word, usage);
        usage.uses++;
        usage.passages.add(paragraph.passage);
        if (DETERMINERS.has(after)) usage.governing++;
        if (isContent(after)) continue;
        usage.ending++;
        // The first word's capital says nothing, and an acronym in brackets gives its term away.
        const before = tokens[from - 1]?.[0].toLowerCase();
        if (!before || at - from >= MOST_WORDS || before === "(" || after === "(") continue;
        const start = tokens[from]?.index ?? 0;
        slots.push({
          text: sentence.slice(start, index + word.length),
          paragraph,
          sentence,
          start,
          before,
          after,
        });
      }
    }
  }
  return { slots, usages };
}

function isTerm(text: string, slots: Slot[], usages: Map<string, Usage>): boolean {
  const words = text.split(" ");
  const [first, head] = [words[0], words.at(-1)].map((word) => usages.get(word ?? ""));
  if (!first || !head || slots.length < FEWEST_USES || /['’]|(?:ly|ed)$/.test(text) || VAGUE.test(text))
    return false;
  const isNoun =
    head.ending >= 0.4 * head.uses && [first, head].every((one) => one.governing < 0.1 * one.uses);
  const introduced = slots.filter(({ before }) => DETERMINERS.has(before) || before === "of").length;
  const isSpecial = words.length > 1 || head.uses >= USES_PER_PASSAGE * head.passages.size;
  return isNoun && isSpecial && introduced >= 0.25 * slots.length;
}

/** Options of one shape fit the same grammar: acronyms, names or plain words; singular or plural. */
const shapeOf = (text: string) =>
  [/^\p{Lu}{2,}s?$/u, /^\p{Lu}/u, /[^su]s$/, /ing$/, / /].map((sign) => Number(sign.test(text))).join("");

/** The words around a term, as a vector of length 1. */
function surroundingsOf(slots: Slot[]): Map<string, number> {
  const around = slots.flatMap(({ before, after }) => [`${before} _`, `_ ${after}`]);
  const groups = [...groupBy(around, (word) => word)];
  return new Map(groups.map(([word, uses]) => [word, Math.sqrt(uses.length / around.length)]));
}

export const areUnrelated = (a: Term, b: Term) => overlap(a.stems, b.stems) === 0;

/** The noun phrases that the documents keep coming back to. */
export function findTerms(paragraphs: Paragraph[]): Term[] {
  const { slots, usages } = scan(paragraphs);
  const found = [...groupBy(slots, ({ text }) => text)].filter(([text, own]) => isTerm(text, own, usages));
  const surroundings = new Map(found.map(([text, own]) => [text, surroundingsOf(own)]));

  function likeness(a: Term, b: Term): number {
    const other = surroundings.get(b.text);
    let sum = 0;
    for (const [word, weight] of surroundings.get(a.text) ?? []) sum += weight * (other?.get(word) ?? 0);
    return sum;
  }

  const kinds = groupBy(
    found.flatMap(([, own]) => own),
    ({ paragraph, text }) => `${paragraph.passage.documentId} ${shapeOf(text)}`,
  );
  return [...kinds.values()].flatMap((ofKind) => {
    const peers = [...groupBy(ofKind, ({ text }) => text)].map(([text, own]) => {
      let ranked: Term[] | undefined;
      const rank = () =>
        peers
          .filter((peer) => areUnrelated(term, peer))
          .map((peer) => ({ peer, score: likeness(term, peer) }))
          .sort((a, b) => b.score - a.score)
          .slice(0, RIVALS)
          .map(({ peer }) => peer);
      const term: Term = { text, stems: stemsIn(text), slots: own, rivals: () => (ranked ??= rank()) };
      return term;
    });
    return peers;
  });
}
