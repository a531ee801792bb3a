import { z } from "zod";

export const SELECTIONS = ["proportional", "round-robin"] as const;
export type Selection = (typeof SELECTIONS)[number];

const NON_ASCII_RULES = ["fold", "drop", "keep"] as const;

export const MOST_TOPICS = 100;
const MOST_RECORDS = 10_000_000;

export const filterRules = z.strictObject({
  blanks: z.boolean().default(true).describe("Drop records with ten or more underscores in a row"),
  nonAscii: z
    .enum(NON_ASCII_RULES)
    .default("fold")
    .describe(
      '"drop" is the paper\'s rule; "fold" first counts typographic quotes, dashes and spaces as ASCII',
    ),
  duplicates: z.boolean().default(true).describe("Keep only the first of records that read the same"),
});
export type FilterRules = z.infer<typeof filterRules>;

/** All that decides the topics, given the embeddings. */
export const topicSettings = z.object({
  filters: filterRules.prefault({}),
  seedTopics: z
    .array(z.array(z.string().trim().min(1).max(100)).min(1).max(50))
    .max(MOST_TOPICS)
    .default([])
    .describe("Sets of keywords that guide the topics"),
  maxTopics: z
    .int()
    .min(2, "Allow at least 2 topics: the outliers count as one.")
    .max(MOST_TOPICS, `Allow at most ${MOST_TOPICS} topics.`)
    .default(20),
  seed: z
    .int()
    .min(0)
    .max(2 ** 32 - 1)
    .default(1234),
});

export const selectionSettings = z.object({
  size: z
    .int("Give a whole number.")
    .min(1, "Ask for at least 1 record.")
    .max(MOST_RECORDS, "Ask for at most 10 million records."),
  selection: z.enum(SELECTIONS).default("proportional"),
  balanceLabels: z.boolean().default(false),
});
export type SelectionSettings = z.infer<typeof selectionSettings>;

export const recipe = z.object({
  split: z.string(),
  text: z.array(z.string()),
  /** The text columns, and any others that the task shows: the filters read them all. */
  shown: z.array(z.string()),
  label: z.string().nullable(),
  /** The task that the curated one is a copy of. */
  task: z.string().nullable(),
  /** "topic", unless the task needs a column of that name as it is. */
  topicColumn: z.string(),
  ...topicSettings.shape,
  ...selectionSettings.shape,
});
export type Recipe = z.infer<typeof recipe>;

export const removals = z.object({
  empty: z.number(),
  blanks: z.number(),
  nonAscii: z.number(),
  duplicates: z.number(),
});
export type Removals = z.infer<typeof removals>;

const topic = z.object({
  id: z.number(),
  name: z.string(),
  words: z.array(z.string()),
  /** Its records by label; one number when there are no labels. */
  records: z.array(z.number()),
  /** Its place on the map, each from 0 to 1. Outliers have none. */
  point: z.tuple([z.number(), z.number()]).nullable(),
});
export type Topic = z.infer<typeof topic>;

export const breakdown = z.object({
  read: z.number(),
  removed: removals,
  /** Null without a label column, or when it has too many values to be one. */
  labels: z.array(z.string()).nullable(),
  /** In the order of their ids. */
  topics: z.array(topic),
});
export type Breakdown = z.infer<typeof breakdown>;

export function removalLines(removed: Removals, rules: FilterRules): [reason: string, count: number][] {
  const folded = rules.nonAscii === "fold" ? ", after folding quotes and dashes" : "";
  const lines: [string, number, boolean][] = [
    ["No text", removed.empty, true],
    ["Ten or more underscores", removed.blanks, rules.blanks],
    [`Not ASCII${folded}`, removed.nonAscii, rules.nonAscii !== "keep"],
    ["Duplicates", removed.duplicates, rules.duplicates],
  ];
  return lines.flatMap(([reason, count, applied]) => (applied ? [[reason, count]] : []));
}
