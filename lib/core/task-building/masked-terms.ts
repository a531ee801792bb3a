import { shuffle } from "@/lib/core/stats/random";
import { type ChoiceItem, type Cited, OPTIONS } from "./forms";
import type { Paragraph } from "./prose";
import { areUnrelated, findTerms, type Slot, type Term } from "./terms";
import { overlap, stemsIn } from "./words";

/** Fewer content words leave several options equally right. */
const FEWEST_CLUES = 7;

/** A phrase, name or acronym is surer to be the subject's own than one plain word, and so goes first. */
const plainness = ({ text }: Term) => Number(/^\p{Ll}+$/u.test(text));

const masked = ({ sentence, start, text }: Slot) =>
  `${sentence.slice(0, start)}[MASK]${sentence.slice(start + text.length)}`;

/**
 * Questions come in fours that share their options, and each option is the key of one. So nothing about an
 * option alone (its length, its frequency, its place) says whether it is right.
 */
export function maskTerms(paragraphs: Paragraph[], size: number, random: () => number): Cited<ChoiceItem>[] {
  const terms = findTerms(paragraphs);
  const clues = new Map<Slot, Set<string>>();
  const cluesOf = (slot: Slot) =>
    clues.get(slot) ?? clues.set(slot, stemsIn(masked(slot))).get(slot) ?? new Set();
  const used = new Set<string>();
  // "A" or "an" would rule options out, and so would a sentence that uses one of them already.
  const fits = (slot: Slot, options: Term[]) =>
    !used.has(slot.sentence) &&
    !/^an?$/.test(slot.before) &&
    cluesOf(slot).size >= FEWEST_CLUES &&
    options.every(({ stems }) => overlap(stems, cluesOf(slot)) === 0);
  const slotFor = (term: Term, options: Term[]) => term.slots.find((slot) => fits(slot, options));

  function gather(term: Term, resting: Set<Term>): Term[] {
    let options = [term];
    for (const rival of term.rivals()) {
      if (options.length === OPTIONS) break;
      if (resting.has(rival) || !options.every((option) => areUnrelated(option, rival))) continue;
      const more = [...options, rival];
      if (more.every((option) => slotFor(option, more))) options = more;
    }
    return options;
  }

  for (const { slots } of terms) shuffle(slots, random);
  const items: Cited<ChoiceItem>[] = [];
  for (let before = -1; items.length > before; ) {
    before = items.length;
    // A term rests until the next round, so that the commonest do not fill the task.
    const resting = new Set<Term>();
    for (const term of shuffle(terms, random).sort((a, b) => plainness(a) - plainness(b))) {
      if (items.length + OPTIONS > size) break;
      if (resting.has(term) || !slotFor(term, [term])) continue;
      const options = shuffle(gather(term, resting), random);
      if (options.length < OPTIONS) continue;
      const choices = options.map(({ text }) => text);
      for (const [answer, option] of options.entries()) {
        // No two keys can share a sentence, which would then hold another option.
        const slot = slotFor(option, options) as Slot;
        items.push({ stem: masked(slot), choices, answer, passage: slot.paragraph.passage });
        used.add(slot.sentence);
        resting.add(option);
      }
    }
  }
  return shuffle(items, random);
}
