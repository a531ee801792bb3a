import { z } from "zod";

const topTokens = z.array(z.object({ token: z.string(), logprob: z.number() }));

const topFiveReply = z.object({ method: z.literal("top5"), top: topTokens });

const likelihoodReply = z.object({
  method: z.literal("loglikelihood"),
  /** In the question's order. Null for a choice that `top` proves cannot win. */
  choices: z.array(z.object({ logprob: z.number(), greedy: z.boolean().nullable() }).nullable()),
  /** Set when one request for the first token settled the question. */
  top: topTokens.optional(),
});

const generatedReply = z.object({
  method: z.literal("generate"),
  /** One for each of the task's `repeats`. */
  generations: z.array(z.object({ text: z.string(), reasoning: z.string().nullable(), cutOff: z.boolean() })),
  /** The judge's own words about the first generation. */
  verdict: z.string().optional(),
});

/** What a model gave for one question: enough to score it again without asking. */
export const reply = z.discriminatedUnion("method", [topFiveReply, likelihoodReply, generatedReply]);

export type Reply = z.infer<typeof reply>;
export type LikelihoodReply = z.infer<typeof likelihoodReply>;
export type GeneratedReply = z.infer<typeof generatedReply>;
