const setOf = (words: string) => new Set(words.split(/\s+/));

export const DETERMINERS = setOf("the a an its their his her each every any these those");

/** English words that carry grammar and no subject. */
export const FUNCTION_WORDS = setOf(`${[...DETERMINERS].join(" ")}
  about above according across after again against all along already also although always am among and another
  are around as at based be because been before being below between beyond both but by can cannot could did do
  does down due during either else enough especially etc even ever example few for from further generally had has
  have having he here him himself how however i if in include includes including instead into is it itself just
  least less like likely many may me might more most much must my near necessary neither never no none nor
  normally not now of off often on once one only onto or other others otherwise our out over own per possible
  rather same several shall she should since so some sometimes still such than that them themselves then there
  therefore they this though three through throughout thus to together too toward towards two typically under
  unless until up upon us usually using various very via was we well were what when where whether which while
  who whom whose why will with within without would yet you your`);

export const WORD = /[\p{L}\d]+(?:[-'’/][\p{L}\d]+)*/gu;
const STEM = 5;

export const wordsIn = (text: string): string[] => text.toLowerCase().match(WORD) ?? [];

const contentWords = (text: string) => wordsIn(text).filter((word) => !FUNCTION_WORDS.has(word));

/** Crude on purpose: "commander" and "commanding" must count as one word. */
export const stemsIn = (text: string) =>
  new Set(contentWords(text).map((word) => word.replace(/s$/, "").slice(0, STEM)));

/** The share of the stems of `part` that `whole` has too. */
export function overlap(part: Set<string>, whole: Set<string>): number {
  let shared = 0;
  for (const stem of part) if (whole.has(stem)) shared++;
  return shared / (part.size || 1);
}

/** How often the source documents use each content word. */
export type WordCounts = Map<string, number>;

export function countWords(texts: string[]): WordCounts {
  const counts: WordCounts = new Map();
  for (const text of texts)
    for (const word of contentWords(text)) counts.set(word, (counts.get(word) ?? 0) + 1);
  return counts;
}

/** The mean logarithm of its words' counts. */
export function commonness(text: string, counts: WordCounts): number {
  const words = contentWords(text);
  return words.reduce((sum, word) => sum + Math.log1p(counts.get(word) ?? 0), 0) / (words.length || 1);
}

/** The cosine between the words of two texts, in which a rare word weighs more, as in a search engine. */
export function rareOverlap(first: string, second: string, counts: WordCounts): number {
  const weigh = (words: string[]) =>
    words.reduce((sum, word) => sum + Math.log(3 + (counts.get(word) ?? 0)) ** -2, 0);
  const [before, after] = [new Set(contentWords(first)), new Set(contentWords(second))];
  const shared = [...after].filter((word) => before.has(word));
  return weigh(shared) / (Math.sqrt(weigh([...before]) * weigh([...after])) || 1);
}

export const runsIn = (text: string, length: number) =>
  new Set(wordsIn(text).map((_, at, words) => words.slice(at, at + length).join(" ")));

/** Whether it opens with a word that points back, as a sentence in the middle of a paragraph may. */
export const pointsBack = (sentence: string) =>
  /^(?:This|These|That|Those|They|Their|It|Its|He|She|Such|However|Also|Additionally|Therefore|Thus|Further|Furthermore|Moreover|Similarly|Likewise|Instead|Finally|Consequently|For example|For instance|In addition|As a result)\b/.test(
    sentence,
  );
