import { downloadBundle, uploadResults } from "./by-hand";
import { cancelTraining, deleteTraining, evaluateAgain, resumeTraining } from "./control-job";
import { readCurves } from "./read-curves";
import { downloadLog, getJob, jobOfModel, listJobs, tailLog, watchTraining } from "./read-jobs";
import { previewJob, startTraining } from "./start-job";

export const loadTrainingJob = async () => (await import("./training-job")).trainingJob;

export const operations = {
  list: listJobs,
  preview: previewJob,
  start: startTraining,
  get: getJob,
  ofModel: jobOfModel,
  watch: watchTraining,
  tail: tailLog,
  log: downloadLog,
  curves: readCurves,
  cancel: cancelTraining,
  resume: resumeTraining,
  evaluate: evaluateAgain,
  delete: deleteTraining,
  bundle: downloadBundle,
  results: uploadResults,
};
