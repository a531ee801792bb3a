import { type Database, db } from "@/db/client";
import type { Actor } from "@/lib/core/access/actor";
import type { Loop } from "@/lib/core/training/job-state";
import type { StepContext, StepOutcome } from "@/lib/platform/jobs/job-kind";
import { cancelJob } from "@/lib/platform/jobs/lifecycle";
import { change, type FoundJob, type Training } from "./find-job";

/** The parent's or the new model's turn. They go one after the other, so a quota of one GPU is enough. */
export interface Turn extends FoundJob {
  actor: Actor;
  isParent: boolean;
  label: string;
  context: StepContext;
}

/** A turn waits only on rows of the database. */
export const SOON = { againInSeconds: 1 };

export const changeLoop = (training: Training, changes: Partial<Loop>, tx?: Database) =>
  change(training, { loop: { ...training.loop, ...changes } }, tx);

export const withProblems = ({ loop }: Training, more: string[]) => [...new Set([...loop.problems, ...more])];

export async function endTurn({ training, isParent }: Turn, problems: string[] = []): Promise<StepOutcome> {
  const idle = { serving: null, running: null, interrupted: [] };
  const loop = { ...training.loop, ...idle, problems: withProblems(training, problems) };
  await change(training, { loop, phase: isParent ? "model" : "done" });
  return "more";
}

/** Takes the turn back to its start. Its evaluations keep their answers, and go on once there is a server. */
export function interruptTurn(training: Training): Promise<void> {
  const { running, interrupted } = training.loop;
  return db().transaction(async (tx) => {
    for (const id of running ?? []) await cancelJob(tx, id);
    await changeLoop(training, { serving: null, running: null, interrupted: running ?? interrupted }, tx);
  });
}
