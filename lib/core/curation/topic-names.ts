import { sum } from "@/lib/core/collections";

const KEPT_WORDS = 10;
const NAME_WORDS = 4;
const SEED_BOOST = 1.2;
/** Two or more letters or digits. The limit keeps a text without spaces from becoming a name. */
const WORD = /[\p{L}\p{M}\p{N}]{2,30}/gu;

const STOP_WORDS = new Set(
  `about after all also am an and any are as at be because been before being between both but by can could did
  do does during each following for from had has have he her here him his how if in into is it its may me more
  most must my no nor not of on one only or other our out over shall she should so some such than that the their
  them then there these they this those through to under up upon us was we were what when where which while who
  whom whose why will with within would you your`.split(/\s+/),
);

const wordsIn = (text: string): string[] => text.toLowerCase().match(WORD) ?? [];

export type WordCounts = Map<string, number>;

/** `weight` is the number of records that this one stands for. */
export function countWords(counts: WordCounts, text: string, weight: number): void {
  for (const word of wordsIn(text))
    if (!STOP_WORDS.has(word)) counts.set(word, (counts.get(word) ?? 0) + weight);
}

/** Each topic's most telling words, by class-based TF-IDF. */
export function keywordsOf(topics: WordCounts[], seedTopics: string[][]): string[][] {
  const seeds = new Set(wordsIn(seedTopics.flat().join(" ")));
  const overall: WordCounts = new Map();
  for (const counts of topics) {
    for (const [word, count] of counts) overall.set(word, (overall.get(word) ?? 0) + count);
  }
  const meanLength = Math.floor(sum([...overall.values()]) / topics.length);
  // Dividing by the topic's length, as the formula does, would not change the order within a topic.
  const score = (word: string, count: number) =>
    count * Math.log(1 + meanLength / (overall.get(word) as number)) * (seeds.has(word) ? SEED_BOOST : 1);
  return topics.map((counts) =>
    [...counts]
      .map(([word, count]) => ({ word, score: score(word, count) }))
      .sort((a, b) => b.score - a.score)
      .slice(0, KEPT_WORDS)
      .map(({ word }) => word),
  );
}

export const topicName = (id: number, words: string[]) => [id, ...words.slice(0, NAME_WORDS)].join("_");
