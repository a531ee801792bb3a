import type { AnswerState } from "@/lib/core/scoring/summary";

/** States in which the model gave no usable reply. They are never counted as wrong. */
export const UNANSWERED_STATES: readonly AnswerState[] = ["too_long", "error"];

/** Only a completed run is ranked. An incomplete one has unanswered questions; a stopped one cannot go on. */
export const RUN_STATUSES = ["unfinished", "completed", "incomplete", "stopped"] as const;
export type RunStatus = (typeof RUN_STATUSES)[number];
