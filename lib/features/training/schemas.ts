import { z } from "zod";
import { oneLine } from "@/lib/core/input-rules";
import { jobProgress } from "@/lib/core/jobs/progress";
import { trainingRecipe } from "@/lib/core/recipes/recipe";
import { slurmStatus } from "@/lib/core/slurm/states";
import { failure, weights } from "@/lib/core/training/job-state";
import { METRICS, type Metric } from "@/lib/core/training/read-log";

export const trainingRequest = z.object({
  name: oneLine(100, "Enter a name for the new model.").describe(
    "Of the job, and of the model that it makes",
  ),
  clusterId: z.uuid("Choose a cluster."),
  board: z.uuid().optional().describe("The board on which the model and its parent are evaluated"),
  parent: z.uuid().optional().describe("The registered model that has the base model's weights, if one does"),
  byHand: z.boolean().default(false).describe("Make a bundle to submit by hand, and no connection"),
  recipe: trainingRecipe,
});
export type TrainingRequest = z.infer<typeof trainingRequest>;

export const byJob = z.object({ id: z.string().min(1).max(100).describe("The job's id or name") });

export const STATE_LABELS = {
  preparing: "Preparing",
  "by-hand": "Waiting for results",
  queued: "Queued",
  training: "Training",
  unreachable: "Unreachable",
  serving: "Serving",
  evaluating: "Evaluating",
  stopping: "Stopping",
  finished: "Finished",
  failed: "Failed",
  cancelled: "Cancelled",
  unknown: "Unknown",
} as const;
export type TrainingState = keyof typeof STATE_LABELS;
const trainingState = z.enum(Object.keys(STATE_LABELS) as [TrainingState]);

const named = z.object({ id: z.uuid(), name: z.string() });

export const trainingSummary = z.object({
  id: z.uuid(),
  name: z.string(),
  state: trainingState,
  progress: jobProgress,
  base: z.string(),
  cluster: named,
  createdBy: z.string(),
  createdAt: z.iso.datetime(),
});
export type TrainingSummary = z.infer<typeof trainingSummary>;

export const jobFile = z.object({ path: z.string(), text: z.string() });

export const trainingJob = trainingSummary.extend({
  request: trainingRequest,
  files: z.array(jobFile).describe("Each stage's Axolotl YAML, and the batch script"),
  folder: z.string().nullable(),
  attempt: z.int(),
  slurmId: z.string().nullable(),
  slurm: slurmStatus.nullable(),
  failure: failure.nullable(),
  weights: weights.nullable(),
  servingCommand: z.string().nullable(),
  servingGpus: z.int().nullable().describe("Null where MilBench cannot serve it"),
  model: named.nullable(),
  parent: named.nullable(),
  servingId: z.uuid().nullable(),
  evaluations: z.array(z.uuid()),
  problems: z.array(z.string()).describe("What the evaluation left out, and why"),
  mayResume: z.boolean(),
  revision: z.string().describe("Changes whenever the job, its log or its curves do"),
});
export type TrainingJob = z.infer<typeof trainingJob>;

export const trainingEvent = trainingJob.pick({ progress: true, state: true, revision: true });
export type TrainingEvent = z.infer<typeof trainingEvent>;

export const curve = z.object({
  job: named,
  stage: z.int(),
  metric: z.enum(Object.keys(METRICS) as [Metric]),
  points: z.array(z.object({ step: z.int(), value: z.number() })),
});
export type Curve = z.infer<typeof curve>;

export const MOST_OVERLAID = 6;

export const JOB_SORTS = ["-started", "name"];
