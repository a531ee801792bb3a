import type { Category } from "./categories";

/** Why an attempt was rejected, and what helps when it happens often. */
export const REASONS = {
  cut_off: { label: "The reply was cut off", advice: "Ask for shorter answers, or allow longer replies." },
  format: {
    label: "The reply was not one question and answer",
    advice: "Keep the format's instruction in the prompt, or choose a larger, instruction-tuned generator.",
  },
  mentions_source: {
    label: "It refers to “the text”",
    advice: "Tell the generator more firmly not to mention its source, or choose a larger one.",
  },
  number: { label: "A number is not in the source", advice: "Choose a generator that invents less." },
  acronym: { label: "An acronym is not in the source", advice: "Choose a generator that invents less." },
  unrelated: {
    label: "It has little to do with the source",
    advice: "Choose a larger, instruction-tuned generator.",
  },
  repeats: {
    label: "The answer only repeats itself or the question",
    advice: "Choose a larger, instruction-tuned generator.",
  },
  judge: {
    label: "The judge failed it",
    advice: "Read the judge's reasons among the unsuitable pairs, then change the prompts or a model.",
  },
  no_verdict: {
    label: "The judge's verdict could not be read",
    advice: "Keep the verdict's instruction in the judge's prompt, or choose a larger judge.",
  },
  too_long: { label: "The chunk does not fit the context", advice: "Serve the model with a longer context." },
  too_short: { label: "The chunk is too short", advice: "Look at how the corpus was cleaned." },
  server: { label: "The server failed on it", advice: "Have an administrator read the server's log." },
} as const;

export type Reason = keyof typeof REASONS;
export const REASON_NAMES = Object.keys(REASONS) as [Reason, ...Reason[]];

export interface Rejection {
  reason: Reason;
  /** What the next attempt is told. */
  detail: string;
  /** What the generator wrote. */
  reply?: string;
}

export const PAIR_STATES = {
  passed: "Passed, not reviewed",
  approved: "Accepted by a reviewer",
  edited: "Edited",
  rejected: "Rejected by a reviewer",
  unsuitable: "Unsuitable for conversion",
  dropped: "Dropped with its chunk",
  error: "Server error",
} as const;

export type PairState = keyof typeof PAIR_STATES;
export const STATE_NAMES = Object.keys(PAIR_STATES) as [PairState, ...PairState[]];

/** The states in which a pair may become training data. */
export const ACCEPTED_STATES: PairState[] = ["passed", "approved", "edited"];

export const REVIEWABLE_STATES: PairState[] = [...ACCEPTED_STATES, "rejected"];

export interface CategoryTally {
  states: Partial<Record<PairState, number>>;
  /** Counts attempts, of which a pair may have several. */
  reasons: Partial<Record<Reason, number>>;
}

/** Kept beside the pairs, so that no page counts them. */
export type Tally = Partial<Record<Category, CategoryTally>>;

interface Counted {
  category: Category;
  state: PairState;
  rejections: { reason: Reason }[];
}

export function count(tally: Tally, { category, state, rejections }: Counted, by: 1 | -1 = 1): void {
  tally[category] ??= { states: {}, reasons: {} };
  const { states, reasons } = tally[category];
  states[state] = (states[state] ?? 0) + by;
  for (const { reason } of rejections) reasons[reason] = (reasons[reason] ?? 0) + by;
}

export function countIn(tallies: CategoryTally[], wanted: PairState[]): number {
  return tallies
    .flatMap(({ states }) => wanted.map((state) => states[state] ?? 0))
    .reduce((a, b) => a + b, 0);
}

export const acceptedIn = (tally: Tally) => countIn(Object.values(tally), ACCEPTED_STATES);

/** The reasons that occurred, commonest first. */
export function rankReasons(tallies: Pick<CategoryTally, "reasons">[]): { reason: Reason; count: number }[] {
  return REASON_NAMES.map((reason) => ({
    reason,
    count: tallies.reduce((total, { reasons }) => total + (reasons[reason] ?? 0), 0),
  }))
    .filter((entry) => entry.count > 0)
    .sort((a, b) => b.count - a.count);
}
