import type { RetrievedPassage } from "./retrieval";

/** A solved example, rendered. */
export interface Example {
  text: string;
  /** The start of the reply, before the answer (`gen_prefix`). */
  replyPrefix?: string;
  answer: string;
}

/** What comes before a question. Many questions share one, so it is stored and computed once. */
export interface PromptPrefix {
  preamble: string;
  examples: Example[];
}

/** One row of a task, rendered: plain JSON, and all that asking and scoring need. */
export interface Question {
  /** The row's 0-based place in its split. */
  position: number;
  /** 0 as written; 1 and up with the options rotated by that many places. */
  variant: number;
  subject: string | null;
  /** Further groups that the question is scored in, such as `{ course: "MS200" }`. */
  tags?: Record<string, string>;
  /** Where the task has passages: equal for the questions on one, and empty for a question without. */
  passage?: string;
  /** In a run with retrieval: what the corpus gave, which the prompt shows before the text. */
  retrieved?: RetrievedPassage[];
  text: string;
  /** The start of the reply, given to the model (`gen_prefix`). */
  replyPrefix?: string;
  /** The possible answers: labels such as "A", or whole sentences. Null for a free answer. */
  choices: string[] | null;
  /** The option that each label stands for, where the task says. */
  options?: string[];
  /** The places of the right choices. Empty for a free answer. */
  keys: number[];
  /** The right answers as text. */
  targets: string[];
  /** Set when each choice is a context of its own, scored by this one continuation. */
  sharedContinuation?: string;
}
