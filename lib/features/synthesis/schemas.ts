import { z } from "zod";
import { findableName, oneLine } from "@/lib/core/input-rules";
import { jobProgress } from "@/lib/core/jobs/progress";
import { CATEGORIES } from "@/lib/core/synthesis/categories";
import { REASON_NAMES, STATE_NAMES } from "@/lib/core/synthesis/outcomes";
import { PRESET_NAMES } from "@/lib/core/synthesis/presets";
import { prompts, recipe } from "@/lib/core/synthesis/recipe";

export const TRIAL_CHUNKS = 5;

const reference = z.string().trim().min(1).max(300);

/** A set's name does as well as its id. */
export const byId = z.object({ id: reference });

/** What is left out comes from the preset. */
export const trialRequest = z.strictObject({
  corpus: reference,
  types: z.array(reference).max(100).default([]),
  target: z.int().min(1).max(100_000_000).optional(),
  generator: reference.optional(),
  /** The generator by default. */
  judge: reference.optional(),
  preset: z.enum(PRESET_NAMES).default("army"),
  ...recipe.partial().shape,
  prompts: prompts.partial().optional(),
});

export const synthesisRequest = trialRequest.extend({
  name: findableName(oneLine(100, "Give the set a name.")),
});

export type TrialRequest = z.input<typeof trialRequest>;

const category = z.enum(CATEGORIES);
const reason = z.enum(REASON_NAMES);
const state = z.enum(STATE_NAMES);
const named = z.object({ id: z.uuid(), name: z.string() });

export const synthesisSummary = z.object({
  id: z.uuid(),
  /** Null for a trial. */
  name: z.string().nullable(),
  corpus: named,
  generator: named.nullable(),
  judge: named.nullable(),
  createdAt: z.string(),
  progress: jobProgress,
  accepted: z.number(),
  tally: z.partialRecord(
    category,
    z.object({ states: z.partialRecord(state, z.number()), reasons: z.partialRecord(reason, z.number()) }),
  ),
});

const usage = z.object({
  calls: z.number(),
  promptTokens: z.number(),
  replyTokens: z.number(),
  seconds: z.number(),
});

export const synthesisDetail = synthesisSummary.extend({
  types: z.array(z.string()),
  target: z.number().nullable(),
  chunks: z.number(),
  recipe,
  usage,
  /** For a finished trial: what the whole job would take and give. */
  estimate: usage.extend({ pairs: z.number() }).nullable(),
});

export type SynthesisSummary = z.infer<typeof synthesisSummary>;
export type SynthesisDetail = z.infer<typeof synthesisDetail>;

const position = z.coerce.number<number | string>().int().min(0).max(2_147_483_647);

export const pairFilter = byId.extend({
  state: state.optional(),
  category: category.optional(),
  after: position.optional(),
  limit: z.coerce.number<number | string>().int().min(1).max(200).default(20),
});

export const reviewedPair = z.object({
  id: z.number(),
  category,
  state,
  question: z.string().nullable(),
  answer: z.string().nullable(),
  verdict: z.string().nullable(),
  rejections: z.array(z.object({ reason, detail: z.string(), reply: z.string().optional() })),
  /** Null once its document is removed. */
  source: z.object({ origin: z.string(), page: z.number().nullable(), text: z.string() }).nullable(),
});

export type ReviewedPair = z.infer<typeof reviewedPair>;

const wording = z.string().trim().min(1, "It must not be empty.").max(50_000);

export const review = byId.extend({
  pair: position,
  decision: z.enum(["accept", "reject"]),
  /** Each replaces the generated wording. */
  question: wording.optional(),
  answer: wording.optional(),
});

export const corpusChoices = z.array(
  named.extend({ types: z.array(z.object({ type: z.string(), documents: z.number() })) }),
);

export type CorpusChoices = z.infer<typeof corpusChoices>;
