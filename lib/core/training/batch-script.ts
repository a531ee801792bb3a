import { leavesAdapter, type TrainingRecipe } from "@/lib/core/recipes/recipe";
import { batchHeader, jobName, LOG_FILE } from "@/lib/core/slurm/header";
import { renderScript } from "@/lib/core/slurm/render-script";
import type { ClusterSettings } from "@/lib/core/slurm/settings";
import { RESULTS_FILE } from "./results-file";
import { TRAINING_SCRIPT } from "./script-template";

export const SCRIPT_FILE = "job.sbatch";
/** The checksums of a bundle's files, which cross to the cluster by unknown means. */
export const MANIFEST_FILE = "bundle.sha256";

export interface Attempt {
  id: string;
  attempt: number;
  /** Null for a job that is submitted by hand. */
  folder: string | null;
}

export const slurmName = ({ id, attempt }: Omit<Attempt, "folder">) => jobName("train", id, attempt);

/** A tenth of the time limit, as a large model's checkpoint takes minutes to write. */
const warningSeconds = (minutes: number) => Math.min(Math.max(minutes * 6, 20), 900);

export function trainingScript(settings: ClusterSettings, recipe: TrainingRecipe, job: Attempt): string {
  const {
    nodes,
    gpusPerNode,
    minutes,
    cpusPerNode,
    memoryGb = settings.memoryGb,
    sharding,
  } = recipe.resources;
  const warnSeconds = warningSeconds(minutes);
  const request = { name: slurmName(job), folder: job.folder, nodes, gpusPerNode, minutes };
  const processesPerNode = Math.max(gpusPerNode, 1);
  return renderScript(TRAINING_SCRIPT, {
    header: batchHeader({ ...settings, cpusPerNode, memoryGb }, { ...request, requeue: true, warnSeconds }),
    id: job.id,
    byHand: job.folder === null,
    stages: recipe.stages.map((stage) => (leavesAdapter(stage) ? "adapter" : "full")),
    nodes,
    processesPerNode,
    processes: nodes * processesPerNode,
    distributed: processesPerNode > 1 || sharding !== "none",
    saveSeconds: warnSeconds - 10,
    results: RESULTS_FILE,
    manifest: MANIFEST_FILE,
    log: LOG_FILE,
  });
}
