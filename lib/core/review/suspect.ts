export const REASON_KINDS = [
  "consensus",
  "duplicate",
  "identical-options",
  "missing-context",
  "ragged-blank",
] as const;
export type ReasonKind = (typeof REASON_KINDS)[number];

/** A question as its row states it, before any shuffle. */
export interface ReviewedQuestion {
  position: number;
  /** The text without its list of options. */
  stem: string;
  /** Empty for a free answer. */
  options: string[];
  keys: number[];
  /** The right answers, by their text. */
  answers: string[];
}

export interface Reason {
  kind: ReasonKind;
  text: string;
}

/** A reason with its weight in the ranking, on the scale of the chance that the key is wrong. */
export interface Finding extends Reason {
  weight: number;
}

export interface Suspect {
  position: number;
  reasons: Reason[];
  /** How many models chose each option. */
  votes: number[];
}

export const optionLabel = (place: number) =>
  place < 26 ? String.fromCharCode(65 + place) : String(place + 1);
