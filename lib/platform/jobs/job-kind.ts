import type { jobBatches, jobs } from "@/db/schema/jobs";

export type Job = typeof jobs.$inferSelect;
export type Batch = typeof jobBatches.$inferSelect;

export interface BatchPlan {
  key: string;
  /** Batches that name the same resource take turns in the queue, leaving workers free for others. */
  resource?: string;
}

export interface Stage {
  stage: string;
  unit?: string;
  done?: number;
  total?: number | null;
}

/** One of the parts of a batch that several workers share. */
export interface Part {
  /** From 0, of `count`. These never change, so they can say which work is whose. */
  index: number;
  count: number;
  /** This part's share of what the unfinished parts divide among them, such as servers. */
  deal<Item>(items: Item[]): Item[];
  /** True once another part has finished: a new step would be dealt more. */
  isOutdated(): boolean;
}

export interface StepContext {
  job: Job;
  /** Aborts when the job is cancelled or the worker is stopping. */
  signal: AbortSignal;
  /** Shows progress that has no stored result to commit with, such as a download. */
  report(stage: Stage): void;
  part?: Part;
  /** The time that the batch's earlier steps took. */
  workedSeconds: number;
  /** How many workers could share this batch now. */
  countWorkers(): Promise<number>;
  /** Shows the batch as paused while its step goes on waiting. */
  pause(reason: string): Promise<void>;
  /** Tells the runner that a paused batch is working again. */
  unpause(): Promise<void>;
}

/** What work needs of a step when it only shows progress and can be stopped. */
export type Working = Pick<StepContext, "signal" | "report">;

export type StepOutcome =
  | "finished"
  | "more"
  | { paused: string }
  /** Waits for something outside: the job shows as running, and holds no worker meanwhile. */
  | { againInSeconds: number }
  /** Shares the batch among workers. When all its parts have finished it goes on whole, with what they left. */
  | { parts: number };

/**
 * One kind of long work. A plan or step may be cut off at any point and run again, by any worker, so
 * both are idempotent. Throwing a `Refusal` fails the job with its message.
 */
export interface JobKind {
  plan(context: StepContext): Promise<{ batches: BatchPlan[]; stage?: Stage } | { paused: string }>;
  /** Works on one batch, and returns "more" after some seconds if it can, so that other jobs get a turn. */
  step(batchKey: string, context: StepContext): Promise<StepOutcome>;
  /** Undoes what a cancelled or failed job left outside, once its steps have stopped. Tried until it returns. */
  cleanUp?(job: Job, signal: AbortSignal): Promise<void>;
}

/** A kind whose work is not divided into batches. If it is cut off, it starts again. */
export function inOneStep(work: (context: StepContext) => Promise<unknown>): JobKind {
  return {
    async plan(context) {
      await work(context);
      return { batches: [], stage: { stage: "Done" } };
    },
    step: async () => "finished",
  };
}

/** Kinds by name, each loaded when it is first needed. */
export type JobKinds = Record<string, () => Promise<JobKind>>;
