import { randomInt } from "node:crypto";
import { z } from "zod";
import { RequestError } from "./request-error";

const MAX_CANDIDATES = 1000;

/** Clients send null for "the default", too. */
const orDefault = <T>(schema: z.ZodType<T>, fallback: NoInfer<T>) =>
  schema.nullish().transform((value) => value ?? fallback);
/** A setting that would change the answer is refused rather than ignored. */
const only = (neutral: z.ZodType) =>
  z
    .unknown()
    .refine((value) => neutral.nullish().safeParse(value).success, "the built-in runner does not support it")
    .optional();

const tokenIds = z.array(z.int().nonnegative());
const candidateCount = z.int().min(0).max(MAX_CANDIDATES);
const tokenLimit = z.int().positive().nullish();

// The defaults are llama.cpp's.
const generation = z.object({
  max_tokens: tokenLimit,
  max_completion_tokens: tokenLimit,
  temperature: orDefault(z.number().min(0), 0.8),
  top_k: orDefault(candidateCount.min(1), 40),
  top_p: orDefault(z.number().min(0).max(1), 0.95),
  seed: z
    .int()
    .nullish()
    .transform((seed) => seed ?? randomInt(2 ** 32)),
  stop: orDefault(z.union([z.string(), z.array(z.string())]), []).transform((stop) =>
    [stop].flat().filter(Boolean),
  ),
  stream: orDefault(z.boolean(), false),
  n: only(z.literal(1)),
  echo: only(z.literal(false)),
  presence_penalty: only(z.literal(0)),
  frequency_penalty: only(z.literal(0)),
  logit_bias: only(z.strictObject({})),
  tools: only(z.tuple([])),
  response_format: only(z.object({ type: z.literal("text") })),
});

const textParts = z
  .array(z.object({ type: z.literal("text"), text: z.string() }))
  .transform((parts) => parts.map(({ text }) => text).join(""));

export const conversation = z.object({
  messages: z.array(z.object({ role: z.string(), content: z.union([z.string(), textParts]) })).min(1),
  chat_template_kwargs: z.record(z.string(), z.unknown()).nullish(),
});

export const completionRequest = generation.extend({
  prompt: z.union([z.string(), tokenIds]),
  logprobs: candidateCount.nullish(),
});

export const chatRequest = generation.extend({
  ...conversation.shape,
  logprobs: z.boolean().nullish(),
  top_logprobs: orDefault(candidateCount, 20),
});

export const tokenizeRequest = z.object({ content: z.string(), add_special: orDefault(z.boolean(), false) });

export const scoreRequest = z
  .object({ prompt: tokenIds, from: z.int().min(1) })
  .refine(({ prompt, from }) => from < prompt.length, {
    path: ["from"],
    error: "must be an index into the prompt",
  });

export type Conversation = z.infer<typeof conversation>;
export type GenerationSettings = z.infer<typeof generation>;

export function parseRequest<T>(schema: z.ZodType<T>, body: unknown): T {
  const parsed = schema.safeParse(body);
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues
    .slice(0, 3)
    .map(({ path, message }) => `${path.join(".")}: ${message}`);
  throw new RequestError(problems.join("; "));
}
