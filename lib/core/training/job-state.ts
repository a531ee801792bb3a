import { z } from "zod";

/** The steps of a job, in order. It keeps the one in which it failed or was cancelled. */
export const PHASES = ["uploading", "submitting", "training", "parent", "model", "done"] as const;
export type Phase = (typeof PHASES)[number];

export const failure = z.object({
  cause: z.string(),
  advice: z.string(),
  lines: z.array(z.string()).describe("The lines of the log that show it"),
  resumable: z.boolean().describe("False if the fault lies in the data or the checkpoints"),
});
export type Failure = z.infer<typeof failure>;

export const weights = z.object({
  path: z.string(),
  checksum: z.string().describe("The SHA-256 of the folder's SHA256SUMS file"),
  files: z.array(z.object({ name: z.string(), sha256: z.string() })),
  axolotl: z.string().describe("The version that trained them"),
});
export type Weights = z.infer<typeof weights>;

/** How far the log has been read. */
export interface LogCursor {
  bytes: number;
  /** Where the newest attempt's part of it begins. */
  attemptStart: number;
  stage: number;
  step: number;
  /** The stage's last step and its time left, as Axolotl's progress bar gives them. */
  steps: number | null;
  secondsLeft: number | null;
}

export const LOG_START: LogCursor = {
  bytes: 0,
  attemptStart: 0,
  stage: 0,
  step: 0,
  steps: null,
  secondsLeft: null,
};

/** What follows training: first the parent and then the new model is served, evaluated and released. */
export interface Loop {
  /** The current model's serving job. One that was running already is borrowed, and left running. */
  serving: { id: string; hold: "own" | "released" | "borrowed" } | null;
  /** The current model's evaluations; null until they have been started. */
  running: string[] | null;
  /** Those that a cancel or a failure cut short, which a resume takes up. */
  interrupted: string[];
  evaluations: string[];
  /** What was left out, and why. */
  problems: string[];
}

export const LOOP_START: Loop = {
  serving: null,
  running: null,
  interrupted: [],
  evaluations: [],
  problems: [],
};
