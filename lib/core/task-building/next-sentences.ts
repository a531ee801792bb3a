import { groupBy } from "@/lib/core/collections";
import { shuffle } from "@/lib/core/stats/random";
import type { Cited, PairItem } from "./forms";
import type { Paragraph } from "./prose";
import { overlap, stemsIn } from "./words";

/** Two sentences that follow each other. */
interface Step {
  paragraph: Paragraph;
  first: string;
  second: string;
  stems?: [Set<string>, Set<string>];
}

/** How many of the document's steps on each side are searched for a partner. */
const REACH = 40;

function stepsIn(paragraph: Paragraph): Step[] {
  return paragraph.sentences.flatMap((first, at) => {
    const second = paragraph.sentences[at + 1];
    return first && second ? { paragraph, first, second } : [];
  });
}

const stemsOf = (step: Step) => (step.stems ??= [stemsIn(step.first), stemsIn(step.second)]);

/** How far the other's second sentence is from being as like the true one as can be, in all but its sense. */
function misfit(step: Step, other: Step): number {
  const [[first, second], [, standIn]] = [stemsOf(step), stemsOf(other)];
  const shared = overlap(standIn, first);
  // One that only rewords either sentence would be no clear "No".
  if (shared > 0.8 || overlap(standIn, second) > 0.6) return Number.POSITIVE_INFINITY;
  return Math.abs(shared - overlap(second, first));
}

function partnerFor(step: Step, nearby: Step[]): Step | undefined {
  const misfits = nearby.map((other) => misfit(step, other) + misfit(other, step));
  const least = Math.min(...misfits);
  return Number.isFinite(least) ? nearby[misfits.indexOf(least)] : undefined;
}

/**
 * Up to `most` pairs. Two true pairs from nearby paragraphs are matched, and only then either kept or made to
 * exchange their second sentences. So no sentence says anything about its label by itself.
 */
export function pairSentences(
  paragraphs: Paragraph[],
  most: number,
  random: () => number,
): Cited<PairItem>[] {
  const documents = groupBy(paragraphs.flatMap(stepsIn), ({ paragraph }) => paragraph.passage.documentId);
  const places = [...documents.values()].flatMap((steps) => steps.map((step, at) => ({ steps, step, at })));
  const taken = new Set<Step>();
  const items: Cited<PairItem>[] = [];
  for (const { steps, step, at } of shuffle(places, random)) {
    if (items.length >= most) break;
    if (taken.has(step)) continue;
    const nearby = steps.slice(Math.max(0, at - REACH), at + REACH);
    const partner = partnerFor(
      step,
      nearby.filter((other) => other.paragraph !== step.paragraph && !taken.has(other)),
    );
    if (!partner) continue;
    const label = items.length % 4 === 0 ? 1 : 0;
    for (const [own, other] of [
      [step, partner],
      [partner, step],
    ] as const) {
      taken.add(own);
      items.push({
        first: own.first,
        second: (label ? own : other).second,
        label,
        passage: own.paragraph.passage,
      });
    }
  }
  return items;
}
