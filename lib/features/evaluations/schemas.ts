import { z } from "zod";
import { retrieval } from "@/lib/core/harness/retrieval";
import { JOB_STATUSES, jobProgress } from "@/lib/core/jobs/progress";
import { RUN_STATUSES } from "@/lib/core/runs/states";
import { METHODS } from "@/lib/core/scoring/methods";
import { metricResult, runSummary, verdict } from "@/lib/core/scoring/summary";

const name = z.string().min(1).max(500);

export const evaluationSettings = z.object({
  limit: z
    .int()
    .min(1)
    .max(1e9)
    .optional()
    .describe("Ask a seeded sample of this size, spread over subjects"),
  shots: z.int().min(0).max(100).optional().describe("The number of examples, instead of the task's own"),
  method: z.enum(METHODS).optional().describe("Left out, one that all the models support is chosen"),
  chat: z.boolean().optional().describe("Send chat messages (true) or exact text (false)"),
  rotate: z.boolean().optional().describe("Also ask each question with its options in every rotation"),
  corpus: name.optional().describe("Also run each task with passages retrieved from this corpus"),
  passages: z.int().min(1).max(20).optional().describe("How many for each question; 3 by default"),
  concurrency: z
    .int()
    .min(1)
    .max(1024)
    .optional()
    .describe("Requests in flight per replica, instead of adapting"),
});

export const evaluationRequest = evaluationSettings.extend({
  models: z.array(name).min(1, "Choose at least one model.").max(100).describe("Names or ids"),
  tasks: z
    .array(z.union([name, z.object({ file: z.string() })]))
    .min(1, "Choose at least one task.")
    .max(500)
    .describe("Names; on the host's command line, also files"),
  judge: name.optional().describe("The model that grades tasks which need a judge"),
  data: z
    .string()
    .optional()
    .describe("On the host's command line: a path that stands in for the tasks' data"),
  clearedUrls: z
    .array(z.string())
    .optional()
    .describe("On the host's command line: servers cleared for this run"),
});

const EVALUATION_STATUSES = [...JOB_STATUSES, "incomplete"] as const;

const modelLabel = z.object({ id: z.uuid(), name: z.string(), kind: z.enum(["base", "fine-tuned"]) });

/** One model on one task, without its breakdowns. */
export const runBrief = z.object({
  id: z.int(),
  evaluationId: z.uuid(),
  model: modelLabel,
  judge: z.string().nullable(),
  task: z.object({
    name: z.string(),
    title: z.string().nullable(),
    version: z.int(),
    closeHold: z.boolean(),
  }),
  method: z.enum(METHODS),
  methodReason: z.string(),
  chat: z.boolean(),
  shots: z.int(),
  rotated: z.boolean(),
  /** Null for a closed-book run. */
  retrieval: retrieval.nullable(),
  sampleSize: z.int().nullable(),
  status: z.enum(RUN_STATUSES),
  problem: z.string().nullable(),
  total: z.int(),
  done: z.int(),
  /** Questions that ended as too_long or error, and those that lost examples to fit the context. */
  unanswered: z.int(),
  shortened: z.int(),
  /** The share of right answers so far. */
  runningScore: z.number().nullable(),
  /** The main metric, once the run has ended. */
  score: metricResult.nullable(),
  verdicts: z.array(verdict),
  mayAudit: z.boolean(),
  /** What the model's replicas reported. One may hold a path, so it is empty for those who may not see servers. */
  identities: z.array(z.string()),
  /** Questions answered in a second of asking. */
  speed: z.number().nullable(),
});

export const runDetail = runBrief.extend({ summary: runSummary.nullable() });

/** One metric of one model on one task or group. */
export const result = metricResult.extend({
  task: z.string(),
  model: z.string(),
  /** Null for a group's average. */
  runId: z.int().nullable(),
  method: z.string(),
  shots: z.int().nullable(),
  /** Where the passages came from; null for a closed-book score. */
  corpus: z.string().nullable(),
  verdicts: z.array(verdict),
});

export const EVALUATION_SORTS = ["-started", "evaluation", "status"];

export const evaluationBrief = z.object({
  id: z.uuid(),
  status: z.enum(EVALUATION_STATUSES),
  progress: jobProgress,
  createdAt: z.iso.datetime(),
  finishedAt: z.iso.datetime().nullable(),
  createdBy: z.string(),
  models: z.array(z.string()),
  tasks: z.array(z.string()),
  settings: evaluationSettings,
  /** Empty until the tasks and models are prepared. Runs whose scores the caller may not see are left out. */
  runs: z.array(runBrief),
});

export const evaluationDetail = evaluationBrief.extend({
  runs: z.array(runDetail),
  results: z.array(result),
  mayDelete: z.boolean(),
});

export const prompt = z.union([
  z.string(),
  z.array(z.object({ role: z.enum(["system", "user", "assistant"]), content: z.string() })),
]);

export const taskPreview = z.object({
  task: z.string(),
  shots: z.int(),
  /** Null until every chosen model has been probed and the data is here. */
  choice: z.object({ method: z.enum(METHODS), chat: z.boolean(), reason: z.string() }).nullable(),
  /** The first question exactly as it is sent, with what log-likelihood scores after it, and its key. */
  first: z
    .object({ prompt, continuations: z.array(z.string()).nullable(), targets: z.array(z.string()) })
    .nullable(),
  /** Why there is no prompt to show. */
  note: z.string().nullable(),
  /** Why the evaluation would be refused. */
  problem: z.string().nullable(),
});

export type EvaluationSettings = z.infer<typeof evaluationSettings>;
export type EvaluationRequest = z.infer<typeof evaluationRequest>;
export type EvaluationBrief = z.infer<typeof evaluationBrief>;
export type EvaluationDetail = z.infer<typeof evaluationDetail>;
export type RunBrief = z.infer<typeof runBrief>;
export type RunDetail = z.infer<typeof runDetail>;
export type Result = z.infer<typeof result>;
export type TaskPreview = z.infer<typeof taskPreview>;
