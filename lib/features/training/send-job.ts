import { Refusal } from "@/lib/core/errors";
import { slurmName } from "@/lib/core/training/batch-script";
import { openCluster, submitClusterJob } from "@/lib/features/clusters";
import { passGate } from "@/lib/features/recipes";
import type { StepContext, StepOutcome } from "@/lib/platform/jobs/job-kind";
import { change, type FoundJob } from "./find-job";
import { configFiles, dataFiles } from "./job-files";

async function* bytesFrom(lines: AsyncIterable<string>, offset: number): AsyncGenerator<Uint8Array> {
  let skipped = 0;
  for await (const text of lines) {
    const bytes = Buffer.from(text);
    if (skipped + bytes.length > offset) yield bytes.subarray(Math.max(0, offset - skipped));
    skipped += bytes.length;
  }
}

/** Runs the gate against today's tasks, and only then lets the data leave. */
export async function uploadJob({ training, cluster }: FoundJob, context: StepContext): Promise<StepOutcome> {
  const { signal, report } = context;
  await passGate(training.recipe, context).catch(async (error) => {
    // Only the gate's own refusal names a stage's field.
    if (error instanceof Refusal && error.details.field) {
      const advice = "Start again with changes, where the form offers one.";
      await change(training, { failure: { cause: error.message, advice, lines: [], resumable: false } });
    }
    throw error;
  });
  if (!training.folder) {
    await change(training, { phase: "training" });
    return "finished";
  }
  const link = openCluster(cluster);
  for (const { path, text } of configFiles(training.configs))
    await link.writeFile(`${training.folder}/${path}`, text, { signal });
  for (const [path, file] of await dataFiles(training.recipe)) {
    const { sha256, bytes: size } = await file.measure();
    const onProgress = (done: number) =>
      report({ stage: `Uploading ${path}`, unit: "bytes", done, total: size });
    const read = (offset: number) => bytesFrom(file.lines(), offset);
    await link.upload(`${training.folder}/${path}`, { size, sha256, read }, { signal, onProgress });
  }
  await change(training, { phase: "submitting", slurm: null });
  return "more";
}

export async function submitJob(
  { training, cluster }: FoundJob,
  { signal, report }: StepContext,
): Promise<StepOutcome> {
  report({ stage: "Submitting to Slurm" });
  const { folder, script } = training;
  if (!folder) throw new Error("A job that is submitted by hand has no such step.");
  const slurmId = await submitClusterJob(cluster, { name: slurmName(training), folder, script }, signal);
  await change(training, { phase: "training", slurmId, slurm: null });
  return "more";
}
