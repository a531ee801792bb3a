import { isLive, type JobProgress } from "@/lib/core/jobs/progress";
import { billionsOf } from "@/lib/core/recipes/memory";
import { withoutNodes } from "@/lib/core/slurm/states";
import { sha256 } from "@/lib/core/text/sha256";
import { SCRIPT_FILE } from "@/lib/core/training/batch-script";
import { UNKNOWN_ENDING } from "@/lib/core/training/failure-causes";
import { readModel } from "@/lib/features/models";
import { servingCommand } from "@/lib/features/serving";
import { progressOf } from "@/lib/platform/jobs/follow";
import type { FoundJob } from "./find-job";
import { configFiles } from "./job-files";
import {
  STATE_LABELS,
  type TrainingEvent,
  type TrainingJob,
  type TrainingState,
  type TrainingSummary,
} from "./schemas";

function stateOf({ training, job }: FoundJob): TrainingState {
  const { phase, slurm, failure, folder, loop } = training;
  if (job.cleanUpAt) return "stopping";
  if (job.status === "cancelled") return "cancelled";
  if (job.status === "failed") return failure?.cause === UNKNOWN_ENDING ? "unknown" : "failed";
  if (phase === "done") return "finished";
  if (phase === "parent" || phase === "model") return loop.running ? "evaluating" : "serving";
  if (slurm?.phase === "unreachable") return "unreachable";
  if (phase !== "training") return "preparing";
  if (!folder) return failure ? "failed" : "by-hand";
  return !slurm || slurm.phase === "pending" ? "queued" : "training";
}

export const mayResume = (found: FoundJob) =>
  !isLive(found.job.status) &&
  found.job.status !== "completed" &&
  !found.job.cleanUpAt &&
  found.training.failure?.resumable !== false;

/** A job runs until Slurm has confirmed its end, and while it trains only Axolotl knows the time left. */
function trainingProgress(found: FoundJob, measured: JobProgress): JobProgress {
  const { slurm, cursor } = found.training;
  const state = stateOf(found);
  const away = slurm?.phase === "unreachable" ? slurm.reason : null;
  const still = { ...measured, rate: null, secondsLeft: null };
  if (state === "stopping")
    return { ...still, status: "running", stage: "Stopping the job on the cluster", message: away };
  // The stage that was last reported, such as its wait in the queue, is over too.
  if (!isLive(measured.status)) return { ...measured, stage: STATE_LABELS[state] };
  if (state === "unreachable")
    return {
      ...still,
      status: "paused",
      stage: "Waiting for the cluster, where the job goes on",
      message: away,
    };
  if (state === "queued") return { ...still, status: "queued" };
  return state === "training" ? { ...still, secondsLeft: cursor.secondsLeft || null } : measured;
}

export function eventOf(found: FoundJob, measured = progressOf(found.job)): TrainingEvent {
  const { cursor, slurm, loop, phase, modelId } = found.training;
  const state = stateOf(found);
  const shown = JSON.stringify([state, isLive(measured.status), cursor.bytes, slurm, loop, phase, modelId]);
  const revision = sha256(shown).slice(0, 12);
  return { state, progress: trainingProgress(found, measured), revision };
}

export function summarizeJob(found: FoundJob): TrainingSummary & TrainingEvent {
  const { id, name, base, createdBy, createdAt } = found.training;
  const cluster = { id: found.cluster.id, name: found.cluster.name };
  return { id, name, base, cluster, createdBy, createdAt: createdAt.toISOString(), ...eventOf(found) };
}

/** Enough for 16-bit weights and a quarter more. Attention heads split evenly only over a power of two. */
export function servingGpus({ training: { recipe }, cluster }: FoundJob): number {
  const needed = ((billionsOf(recipe.base) ?? 0) * 2.5) / recipe.resources.gpuMemoryGb;
  return Math.min(2 ** Math.ceil(Math.log2(Math.max(needed, 1))), cluster.settings.gpusPerNode);
}

async function modelLabel(id: string | null) {
  return id ? { id, name: (await readModel(id)).name } : null;
}

export async function describeJob(found: FoundJob): Promise<TrainingJob> {
  const { name, clusterId, boardId, parentId, recipe, configs, script, loop, ...training } = found.training;
  const { folder, attempt, slurmId, failure, weights } = training;
  const slurm = training.slurm && withoutNodes(training.slurm);
  return {
    ...summarizeJob(found),
    ...{ folder, attempt, slurmId, slurm, failure, weights },
    request: {
      name,
      clusterId,
      board: boardId ?? undefined,
      parent: parentId ?? undefined,
      byHand: !folder,
      recipe,
    },
    files: [...configFiles(configs), { path: SCRIPT_FILE, text: script }],
    servingCommand: weights && servingCommand(found.cluster, weights.path),
    servingGpus: found.cluster.access === "none" ? null : servingGpus(found),
    model: await modelLabel(training.modelId),
    parent: await modelLabel(parentId),
    servingId: loop.serving?.id ?? null,
    evaluations: loop.evaluations,
    problems: loop.problems,
    mayResume: mayResume(found),
  };
}
