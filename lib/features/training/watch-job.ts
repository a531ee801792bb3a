import { type Database, db } from "@/db/client";
import { Refusal } from "@/lib/core/errors";
import { CHECK_LIMITS } from "@/lib/core/slurm/dead-ends";
import { LOG_FILE } from "@/lib/core/slurm/header";
import { describeStatus, isGone, mayReturn } from "@/lib/core/slurm/states";
import { slurmName } from "@/lib/core/training/batch-script";
import { explainEnding } from "@/lib/core/training/failure-causes";
import type { Failure } from "@/lib/core/training/job-state";
import { parseResults, provedWeights, RESULTS_FILE, type Results } from "@/lib/core/training/results-file";
import { clusterJobStatus, openCluster, unblockClusterJob } from "@/lib/features/clusters";
import type { Stage, StepContext, StepOutcome } from "@/lib/platform/jobs/job-kind";
import { change, type FoundJob, type Training } from "./find-job";
import { lastLines, PIECE_BYTES, storeLog } from "./stored-log";

/** A shared disk can show a file a minute after another node wrote it. */
const POLLS_FOR_RESULTS = 4;
const PIECES_A_STEP = 16;
const LINES_SEARCHED = 2000;

const asRefusal = ({ cause, advice }: Failure) => new Refusal("invalid", `${cause} ${advice}`);

/** Stores what the log has gained. False if there is more than one step should read. */
export async function fetchLog(
  { training, cluster }: FoundJob,
  over: boolean,
  signal: AbortSignal,
): Promise<boolean> {
  const link = openCluster(cluster);
  for (let piece = 0; piece < PIECES_A_STEP; piece++) {
    const offset = training.cursor.bytes;
    const read = await link.readFile(`${training.folder}/${LOG_FILE}`, {
      offset,
      limit: PIECE_BYTES,
      signal,
    });
    if (!read) return true;
    const last = read.bytes.length < PIECE_BYTES;
    await db().transaction((tx) => storeLog(tx, training, read.bytes, over && last));
    if (last) return true;
  }
  return false;
}

/** Decides how a job that is over has ended, from its results and its log. Gives its failure, if it failed. */
export async function judge(tx: Database, training: Training, results: Results | null, state: string | null) {
  if (training.failure?.resumable === false) return training.failure;
  const weights = results && provedWeights(results, training.recipe.stages.length);
  if (weights) {
    await change(training, { weights, failure: null, phase: "parent" }, tx);
    return null;
  }
  const lines = await lastLines(training.id, LINES_SEARCHED, training.cursor.attemptStart, tx);
  await change(training, { failure: explainEnding(lines, state, results !== null) }, tx);
  return training.failure;
}

function stageOf({ cursor, recipe, slurm }: Training): Stage {
  const { stage, step, steps } = cursor;
  const count = steps === null ? {} : { unit: "steps", done: step, total: steps };
  if (slurm && slurm.state !== "RUNNING") return { stage: describeStatus(slurm), ...count };
  const doing =
    steps === null ? "Loading the model and data" : step < steps ? "Training" : "Saving the weights";
  const which = stage > 0 && recipe.stages.length > 1 ? `, stage ${stage} of ${recipe.stages.length}` : "";
  return { stage: doing + which, ...count };
}

export async function watchJob(found: FoundJob, { signal, report }: StepContext): Promise<StepOutcome> {
  const { training, cluster } = found;
  const later = { againInSeconds: cluster.settings.pollSeconds };
  // Slurm is asked first, so that the files of a job that it calls over are read as the job left them.
  const slurm = await clusterJobStatus(cluster, slurmName(training));
  await change(training, { slurm });
  if (slurm.phase === "unreachable") return later;
  const { cause } = await unblockClusterJob(cluster, slurmName(training));
  if (cause) {
    const advice = `Start again with other resources. ${CHECK_LIMITS}`;
    await change(training, { failure: { cause, advice, lines: [], resumable: true } });
  }
  const over = isGone(slurm);
  const unstarted = slurm.phase === "pending" && slurm.restarts === 0;
  const caughtUp = unstarted || (await fetchLog(found, over, signal));
  if (training.failure) throw asRefusal(training.failure);
  report(stageOf(training));
  if (!caughtUp) return "more";
  if (!over) {
    if (training.misses > 0) await change(training, { misses: 0 });
    return later;
  }

  const file = await openCluster(cluster).readFile(`${training.folder}/${RESULTS_FILE}`, { signal });
  const written = file && parseResults(file.bytes.toString());
  // An earlier attempt's results stay until the next one starts.
  const results = written?.slurmId === training.slurmId ? written : null;
  if ((!results || mayReturn(slurm)) && training.misses < POLLS_FOR_RESULTS) {
    await change(training, { misses: training.misses + 1 });
    return later;
  }
  const failure = await judge(db(), training, results, slurm.phase === "ended" ? slurm.state : null);
  if (failure) throw asRefusal(failure);
  return "more";
}
