import { z } from "zod";

export const PHASES = {
  uploading: "Uploading",
  submitting: "Submitting",
  "by-hand": "Waiting for its results file",
  training: "On the cluster",
  serving: "Starting the models' servers",
  evaluating: "Evaluating",
  releasing: "Releasing the GPUs",
  finished: "Finished",
  failed: "Failed",
  cancelled: "Cancelled",
  unknown: "Unknown",
} as const;
export type Phase = keyof typeof PHASES;

export const hasEnded = (phase: Phase) => ["finished", "failed", "cancelled", "unknown"].includes(phase);

/** What Slurm last said of the job. */
export const slurmView = z.object({
  id: z.string(),
  state: z.string(),
  reason: z.string().nullable(),
  checkedAt: z.iso.datetime(),
});
export type SlurmView = z.infer<typeof slurmView>;

export const failure = z.object({ cause: z.string(), advice: z.string(), lines: z.array(z.string()) });
export type Failure = z.infer<typeof failure>;

export const weights = z.object({
  path: z.string(),
  checksum: z.string().describe("The SHA-256 of the folder's SHA256SUMS file"),
  files: z.array(z.object({ name: z.string(), sha256: z.string() })),
  axolotl: z.string().describe("The version that trained them"),
});
export type Weights = z.infer<typeof weights>;

export interface Loop {
  evaluations: string[];
}
