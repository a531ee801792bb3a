export const PROFILES = ["standard", "traclm-v2", "traclm-v1"] as const;
export type ProfileName = (typeof PROFILES)[number];

/** Only a "ready" document is counted, searched, exported or trained on. */
export const STATUSES = [
  "ready",
  "waiting",
  "held",
  "excluded",
  "duplicate",
  "superseded",
  "failed",
] as const;
export type DocumentStatus = (typeof STATUSES)[number];

/** What a trainer decided about a document that would otherwise be held back or used. */
export type Decision = "use" | "exclude";

export const REMOVAL_REASONS = [
  "margin",
  "contents",
  "references",
  "acknowledgments",
  "index",
  "blank-page",
] as const;
export type RemovalReason = (typeof REMOVAL_REASONS)[number];

/** A heading or paragraph after cleaning, or something that cleaning took out. */
export interface Block {
  text: string;
  /** Counted from 1, as a PDF viewer does. A format without pages has only page 1. */
  page: number;
  /** Where in the text each later page begins, as [offset, page]. */
  turns?: [number, number][];
  /** Set for a heading: 1 is the highest. */
  level?: number;
  removed?: RemovalReason;
}

/** About four characters of English make a token in the common vocabularies. */
export const estimateTokens = (text: string) => Math.ceil(text.length / 4);
