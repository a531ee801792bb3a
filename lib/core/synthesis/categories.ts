/** A pair's id depends on this order, so a new category goes last. */
export const CATEGORIES = [
  "summarization",
  "vocabulary",
  "inference",
  "commonsense",
  "paraphrase",
  "completion",
] as const;

export type Category = (typeof CATEGORIES)[number];

export const CATEGORY_LABELS: Record<Category, string> = {
  summarization: "Summarization",
  vocabulary: "Domain vocabulary",
  inference: "Natural language inference",
  commonsense: "Commonsense reasoning",
  paraphrase: "Paraphrase",
  completion: "Completion",
};

export const needsModel = (category: Category) => category !== "completion";

export const IDS_PER_CHUNK = 16;

/** Follows from the chunk's place in the job, so that storing a pair twice is storing it once. */
export function pairId(position: number, category: Category): number {
  return position * IDS_PER_CHUNK + CATEGORIES.indexOf(category);
}

export interface Pair {
  question: string;
  answer: string;
}
