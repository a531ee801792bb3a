import { createHash } from "node:crypto";
import { db } from "@/db/client";
import { invalidField, Refusal } from "@/lib/core/errors";
import { isLive } from "@/lib/core/jobs/progress";
import { weightsReference } from "@/lib/core/slurm/settings";
import { MANIFEST_FILE, SCRIPT_FILE } from "@/lib/core/training/batch-script";
import { LOG_START } from "@/lib/core/training/job-state";
import { parseResults, RESULTS_FILE } from "@/lib/core/training/results-file";
import { requirePassedGate } from "@/lib/features/recipes";
import { recordAudit } from "@/lib/platform/audit";
import { fileTooLarge } from "@/lib/platform/file-store";
import { resumeJob } from "@/lib/platform/jobs/lifecycle";
import { operation } from "@/lib/platform/operation";
import { Download, download, type Upload, upload } from "@/lib/platform/transfer";
import { type ZippedFile, zipOf } from "@/lib/platform/zip";
import { done, steer } from "./control-job";
import { change, fileStem, findJob, TRAIN, type Training } from "./find-job";
import { configFiles, dataFiles } from "./job-files";
import { byJob } from "./schemas";
import { forgetLog, PIECE_BYTES, storeLog } from "./stored-log";
import { judge } from "./watch-job";

const MAX_RESULTS_BYTES = 256 * 2 ** 20;

const invalid = (message: string) => invalidField("content", message);

function requireByHand({ folder }: Training): void {
  if (folder)
    throw new Refusal("conflict", "MilBench submits this job itself, so it has no bundle or results file.");
}

async function* bundleFiles(training: Training): AsyncGenerator<ZippedFile> {
  const sums: string[] = [];
  async function* summed(path: string, texts: AsyncIterable<string> | string[]) {
    const hash = createHash("sha256");
    for await (const text of texts) {
      hash.update(text);
      yield [text];
    }
    sums.push(`${hash.digest("hex")}  ${path}\n`);
  }
  const named = (path: string) => `${fileStem(training)}/${path}`;
  // A site may need other directives, so the script alone may be edited.
  yield { name: named(SCRIPT_FILE), content: [[training.script]] };
  for (const { path, text } of configFiles(training.configs))
    yield { name: named(path), content: summed(path, [text]) };
  for (const [path, file] of await dataFiles(training.recipe))
    yield { name: named(path), content: summed(path, file.lines()) };
  yield { name: named(MANIFEST_FILE), content: [sums] };
}

export const downloadBundle = operation("training:manage")
  .route({ method: "GET", path: "/training/{id}/bundle", summary: "Download a job to submit by hand" })
  .input(byJob)
  .output(download)
  .handler(async ({ input, context }) => {
    const { training } = await findJob(input.id);
    requireByHand(training);
    await requirePassedGate(context, training.recipe);
    await recordAudit(db(), context.actor, { action: "training.download-bundle", object: training });
    const name = `${fileStem(training)}.zip`;
    return new Download({ name, type: "application/zip" }, zipOf(bundleFiles(training)));
  });

async function readResults({ size, bytes }: Upload) {
  const pieces: Uint8Array[] = [];
  let read = 0;
  for await (const piece of bytes) {
    read += piece.length;
    if (Math.max(read, size ?? 0) > MAX_RESULTS_BYTES) throw fileTooLarge(MAX_RESULTS_BYTES);
    pieces.push(piece);
  }
  const results = parseResults(Buffer.concat(pieces).toString());
  if (results) return results;
  throw invalid(
    `This is not a whole ${RESULTS_FILE}. The job writes that file into the bundle's folder when it ends.`,
  );
}

export const uploadResults = operation("training:manage")
  .route({
    method: "POST",
    path: "/training/{id}/results",
    summary: "Upload the results file of a job that was submitted by hand, as the raw body",
  })
  .input(byJob.extend({ content: upload }))
  .output(done)
  .handler(async ({ input, context: { actor } }) => {
    requireByHand((await findJob(input.id)).training);
    const results = await readResults(input.content);
    return steer(actor, input.id, "upload-results", async (tx, { training, job }) => {
      if (results.jobId !== training.id) throw invalid("These are the results of another job.");
      if (training.weights) throw new Refusal("conflict", "This job has its results already.");
      if (isLive(job.status) || training.phase !== "training")
        throw new Refusal("conflict", "The job's data has not passed the contamination gate.");
      // The file holds the whole log, of every submission so far.
      await forgetLog(tx, training.id);
      await change(
        training,
        { cursor: LOG_START, failure: null, slurmId: results.slurmId.replace(/\D/g, "") },
        tx,
      );
      const log = Buffer.from(results.log);
      while (training.cursor.bytes < log.length) {
        const end = training.cursor.bytes + PIECE_BYTES;
        await storeLog(tx, training, log.subarray(training.cursor.bytes, end), end >= log.length);
      }
      if (await judge(tx, training, results, null)) return;
      if (!weightsReference.safeParse(results.folder).success)
        throw invalid(
          "MilBench cannot use a folder with such a name. Rename it without spaces, and submit the job again: it will not train twice.",
        );
      await resumeJob(tx, { actor }, training.id, [TRAIN]);
    });
  });
