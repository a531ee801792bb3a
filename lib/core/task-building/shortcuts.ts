import { z } from "zod";
import { wilson } from "@/lib/core/stats/intervals";
import type { ChoiceItem, Item, PairItem } from "./forms";
import {
  commonness,
  overlap,
  pointsBack,
  rareOverlap,
  runsIn,
  stemsIn,
  type WordCounts,
  wordsIn,
} from "./words";

export const shortcutReport = z.object({
  questions: z.int(),
  chance: z.number(),
  /** What each rule that understands nothing would score, with its 95% interval. */
  shortcuts: z.array(z.object({ name: z.string(), value: z.number(), low: z.number(), high: z.number() })),
});

export type ShortcutReport = z.infer<typeof shortcutReport>;

/** What each rule earns on one question. It guesses among the options that tie. */
export function choiceCredits(
  { stem, choices, answer }: ChoiceItem,
  counts: WordCounts,
): Record<string, number> {
  const credit = (scores: number[], best: typeof Math.max) => {
    const wanted = best(...scores);
    return scores[answer] === wanted ? 1 / scores.filter((score) => score === wanted).length : 0;
  };
  const asked = stemsIn(stem);
  const lengths = choices.map(({ length }) => length);
  const shared = choices.map((choice) => overlap(stemsIn(choice), asked));
  const common = choices.map((choice) => commonness(choice, counts));
  return {
    "Longest option": credit(lengths, Math.max),
    "Shortest option": credit(lengths, Math.min),
    "Most word overlap": credit(shared, Math.max),
    "Least word overlap": credit(shared, Math.min),
    "Most frequent term": credit(common, Math.max),
    "Least frequent term": credit(common, Math.min),
  };
}

const denies = (text: string) => /\b(?:not|no|never|cannot|without)\b|n['’]t\b/i.test(text);

/** What can be measured of a pair without understanding it. */
export function pairSigns({ first, second }: PairItem, counts: WordCounts): Record<string, number> {
  const [before, after] = [stemsIn(first), stemsIn(second)];
  const words = new Set(wordsIn(second));
  return {
    "Word overlap": overlap(after, before),
    "Word overlap, counting every word": overlap(words, new Set(wordsIn(first))),
    "Words of the first text that recur": overlap(before, after),
    "Overlap of rare words": rareOverlap(first, second, counts),
    "Overlap of phrases": overlap(runsIn(second, 2), runsIn(first, 2)),
    "Length of the first text": first.length,
    "Length of the second text": second.length,
    "Ratio of the lengths": second.length / first.length,
    "Term frequency": commonness(second, counts),
    "Negation in only one text": Number(denies(first) !== denies(second)),
    "Opening word, such as “This”": Number(pointsBack(second)),
  };
}

/** The most that any cut-off gets right, in either direction. Chosen with hindsight, it errs on the high side. */
function bestCut(points: { value: number; label: number }[]): number {
  const sorted = points.toSorted((a, b) => a.value - b.value);
  let right = sorted.filter(({ label }) => label).length;
  let best = 0;
  for (const [at, { value, label }] of sorted.entries()) {
    right += label ? -1 : 1;
    if (sorted[at + 1]?.value !== value) best = Math.max(best, right, sorted.length - right);
  }
  return best;
}

function commonest(keys: number[]): number {
  return Math.max(...[...new Set(keys)].map((wanted) => keys.filter((key) => key === wanted).length));
}

function pairScores(pairs: PairItem[], counts: WordCounts): [string, number][] {
  const signs = pairs.map((pair) => ({ label: pair.label, of: pairSigns(pair, counts) }));
  const cuts = Object.keys(signs[0]?.of ?? {}).map((name): [string, number] => [
    name,
    bestCut(signs.map(({ label, of }) => ({ label, value: of[name] ?? 0 }))),
  ]);
  // Yes and No keep their places, so the commonest label is also the best position.
  return [["Commonest label, or position", commonest(pairs.map(({ label }) => label))], ...cuts];
}

function choiceScores(questions: ChoiceItem[], counts: WordCounts): [string, number][] {
  const credits = questions.map((question) => choiceCredits(question, counts));
  const sums = Object.keys(credits[0] ?? {}).map((name): [string, number] => [
    name,
    credits.reduce((sum, credit) => sum + (credit[name] ?? 0), 0),
  ]);
  return [["Commonest position", commonest(questions.map(({ answer }) => answer))], ...sums];
}

/** `items` are all of one form. */
export function measureShortcuts(items: Item[], counts: WordCounts): ShortcutReport {
  const questions = items.length;
  if (questions === 0) return { questions, chance: 0, shortcuts: [] };
  const choices = items.filter((item) => "stem" in item);
  const pairs = items.filter((item) => "label" in item);
  const scores = pairs.length > 0 ? pairScores(pairs, counts) : choiceScores(choices, counts);
  const guessed = pairs.length / 2 + choices.reduce((sum, item) => sum + 1 / item.choices.length, 0);
  const shortcuts = scores.map(([name, right]) => ({
    name,
    value: right / questions,
    ...wilson(right, questions),
  }));
  return { questions, chance: guessed / questions, shortcuts };
}
