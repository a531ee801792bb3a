import { groupBy } from "@/lib/core/collections";
import { shuffle } from "@/lib/core/stats/random";
import type { Form, Passage } from "./forms";
import type { Paragraph } from "./prose";
import { findTerms, type Term } from "./terms";
import { overlap, stemsIn, wordsIn } from "./words";

/**
 * A text to be reworded. For a false pair, `given` is the original with one term exchanged for another. So the
 * generator does the same work for both labels, and its style cannot tell them apart.
 */
export interface Rewording {
  form: "para" | "ssb";
  passage: Passage;
  original: string;
  given: string;
  /** The term that the rewording must keep, and the one that it replaced. */
  term: string;
  replaced?: string;
}

/** What the generator is asked to write from. */
export type Brief = Rewording | { form: "exam"; passage: Passage };

/** In words. */
const PARAGRAPH = { least: 30, most: 110 };
const SHORTEST_SENTENCE = 12;
const LEAST_FOR_EXAM = 50;

/** Matches the term as whole words. A term holds only letters, digits, spaces, hyphens and slashes. */
export const termPattern = (term: string) => new RegExp(`(?<![\\p{L}\\d-])${term}(?![\\p{L}\\d-])`, "giu");

function wholeText({ sentences }: Paragraph): string | undefined {
  const text = sentences.join(" ");
  const { length } = wordsIn(text);
  const isWhole = sentences.length > 1 && sentences.every(Boolean);
  return isWhole && length >= PARAGRAPH.least && length <= PARAGRAPH.most ? text : undefined;
}

function textsWithTerms(form: Rewording["form"], paragraphs: Paragraph[]) {
  const uses = findTerms(paragraphs).flatMap((term) => term.slots.map((slot) => ({ term, ...slot })));
  const groups = groupBy<(typeof uses)[number], unknown>(uses, (use) =>
    form === "ssb" ? use.sentence : use.paragraph,
  );
  return [...groups.values()].flatMap((inText) => {
    const [{ paragraph, sentence }] = inText as [(typeof uses)[number]];
    const original = form === "ssb" ? sentence : wholeText(paragraph);
    if (!original || wordsIn(original).length < SHORTEST_SENTENCE) return [];
    return { passage: paragraph.passage, original, terms: inText.map(({ term }) => term) };
  });
}

/** The term that the text leans on most, with a rival that it does not use. */
function exchangeIn(original: string, terms: Term[], random: () => number) {
  const stems = stemsIn(original);
  const weight = ({ text }: Term) => (original.match(termPattern(text))?.length ?? 0) * text.length;
  for (const term of terms.toSorted((a, b) => weight(b) - weight(a))) {
    const [rival] = shuffle(
      term.rivals().filter((other) => overlap(other.stems, stems) === 0),
      random,
    );
    if (rival) return { term: term.text, rival: rival.text };
  }
}

function rewordings(form: Rewording["form"], paragraphs: Paragraph[], most: number, random: () => number) {
  const briefs: Rewording[] = [];
  for (const { passage, original, terms } of shuffle(textsWithTerms(form, paragraphs), random)) {
    if (briefs.length === most) break;
    const exchange = exchangeIn(original, terms, random);
    if (!exchange) continue;
    const { term, rival } = exchange;
    const given = original.replace(termPattern(term), rival).replace(/^./u, (first) => first.toUpperCase());
    const change =
      briefs.length % 2 === 0 ? { given: original, term } : { given, term: rival, replaced: term };
    briefs.push({ form, passage, original, ...change });
  }
  return briefs;
}

/** Up to `most` briefs in a random order, true and false pairs in turn. */
export function planBriefs(
  form: Exclude<Form, "mr" | "nsr">,
  paragraphs: Paragraph[],
  most: number,
  random: () => number,
): Brief[] {
  if (form !== "exam") return rewordings(form, paragraphs, most, random);
  const withProse = [...groupBy(paragraphs, ({ passage }) => passage)].filter(
    ([, own]) => wordsIn(own.flatMap(({ sentences }) => sentences).join(" ")).length >= LEAST_FOR_EXAM,
  );
  return shuffle(withProse, random)
    .slice(0, most)
    .map(([passage]) => ({ form, passage }));
}
