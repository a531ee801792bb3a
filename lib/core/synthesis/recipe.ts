import { z } from "zod";
import { CATEGORIES } from "./categories";

const template = z.string().trim().min(1, "It must not be empty.").max(20_000);

/** Jinja templates: a frame for each model, and the task that each category puts in the frames. */
export const prompts = z.strictObject({
  generator: template,
  judge: template,
  summarization: template,
  vocabulary: template,
  inference: template,
  commonsense: template,
  paraphrase: template,
  /** Not a template: one request on each line, of which each pair draws one. */
  completion: template,
});

export type Prompts = z.infer<typeof prompts>;

/** Everything that decides how a chunk becomes pairs, apart from the models. */
export const recipe = z.object({
  categories: z.array(z.enum(CATEGORIES)).min(1, "Choose at least one category."),
  attempts: z.int().min(1).max(10),
  /** Whether one unsuitable category takes the chunk's other pairs with it. */
  dropWholeChunk: z.boolean(),
  maxTokens: z.int().min(64).max(8192),
  prompts,
});

export type Recipe = z.infer<typeof recipe>;
