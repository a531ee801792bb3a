import { groupBy } from "@/lib/core/corpus/line";
import { shuffle } from "@/lib/core/training-data/mix";
import type { Cited, PairItem } from "./forms";
import type { Paragraph } from "./prose";
import { overlap, pointsBack, stemsIn } from "./words";

interface Step {
  paragraph: Paragraph;
  first: string;
  second: string;
  stems?: Set<string>;
}

/** How many of the document's steps on each side are searched for a false second sentence. */
const REACH = 40;

function stepsIn(paragraph: Paragraph): Step[] {
  return paragraph.sentences.flatMap((first, at) => {
    const second = paragraph.sentences[at + 1];
    return first && second ? { paragraph, first, second } : [];
  });
}

const stemsOf = (step: Step) => (step.stems ??= stemsIn(step.second));

/** A second sentence from another paragraph nearby, as like the true one as can be in all but its sense. */
function standInFor(step: Step, nearby: Step[], taken: Set<Step>): Step | undefined {
  const first = stemsIn(step.first);
  const shared = overlap(stemsOf(step), first);
  let best: { other: Step; distance: number } | undefined;
  for (const other of nearby) {
    if (other.paragraph === step.paragraph || taken.has(other)) continue;
    // One that only rewords either sentence would be no clear "No".
    if (overlap(stemsOf(other), stemsOf(step)) > 0.6 || overlap(stemsOf(other), first) > 0.8) continue;
    const distance =
      10 * Math.abs(overlap(stemsOf(other), first) - shared) +
      Math.abs(Math.log(other.second.length / step.second.length)) +
      Number(pointsBack(other.second) !== pointsBack(step.second));
    if (!best || distance < best.distance) best = { other, distance };
  }
  return best?.other;
}

/**
 * Up to `most` pairs, true and false in turn. Every first sentence has a successor and every second one a
 * predecessor, so neither tells the label by itself.
 */
export function pairSentences(
  paragraphs: Paragraph[],
  most: number,
  random: () => number,
): Cited<PairItem>[] {
  const documents = [
    ...groupBy(paragraphs.flatMap(stepsIn), ({ paragraph }) => paragraph.passage.documentId).values(),
  ];
  const places = documents.flatMap((steps) => steps.map((step, at) => ({ steps, step, at })));
  const taken = new Set<Step>();
  const items: Cited<PairItem>[] = [];
  let trues = 0;
  for (const { steps, step, at } of shuffle(places, random)) {
    if (items.length === most) break;
    const label = 2 * trues <= items.length && !taken.has(step) ? 1 : 0;
    const follower = label ? step : standInFor(step, steps.slice(Math.max(0, at - REACH), at + REACH), taken);
    if (!follower) continue;
    taken.add(follower);
    trues += label;
    items.push({ first: step.first, second: follower.second, label, passage: step.paragraph.passage });
  }
  return items;
}
