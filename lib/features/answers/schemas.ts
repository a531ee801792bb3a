import { z } from "zod";
import { retrievedPassage } from "@/lib/core/harness/retrieval";
import { reply } from "@/lib/core/scoring/reply";
import { ANSWER_STATES } from "@/lib/core/scoring/summary";
import { prompt } from "@/lib/features/evaluations/schemas";

export const runId = z.int().min(1).max(2_147_483_647);

/** An answer's place in its run, as "position.variant". */
export const answerKey = z.string().regex(/^\d{1,9}\.\d{1,4}$/, "Use the key that an earlier page gave.");

export const answerFilter = z.object({
  state: z.enum(ANSWER_STATES).optional(),
  subject: z.string().max(500).optional(),
  text: z.string().max(500).optional().describe("Found in the question, in any letter case"),
});

export const auditedAnswer = z.object({
  key: answerKey,
  /** The row's 0-based place in its split, and how far its options were rotated. */
  index: z.int(),
  variant: z.int(),
  subject: z.string().nullable(),
  /** The question alone, and then exactly what was sent. */
  text: z.string(),
  prompt,
  /** What was retrieved for it; null in a closed-book run. */
  passages: z.array(retrievedPassage).nullable(),
  continuations: z.array(z.string()).nullable(),
  choices: z.array(z.string()).nullable(),
  options: z.array(z.string()).nullable(),
  /** The right answers: their places among the choices, and their text. */
  keys: z.array(z.int()),
  targets: z.array(z.string()),
  state: z.enum(ANSWER_STATES),
  answer: z.string().nullable(),
  /** The first token's candidates, best first; `valid` marks those that are answers to this question. */
  top: z.array(z.object({ token: z.string(), logprob: z.number(), valid: z.boolean() })),
  reply: reply.nullable(),
  metrics: z.record(z.string(), z.number()),
  /** Fewer than the run's when examples were dropped to fit the context. */
  shotsUsed: z.int().nullable(),
  problem: z.string().nullable(),
});

export type AnswerFilter = z.infer<typeof answerFilter>;
export type AuditedAnswer = z.infer<typeof auditedAnswer>;
