import type { JobKinds } from "@/lib/platform/jobs/job-kind";

/** Every kind of long work, listed once, for workers and for commands that run their own jobs. */
export const jobKinds: JobKinds = {
  "prepare-model": async () => (await import("@/lib/features/models")).prepareModelJob,

  "download-task-data": async () => (await import("@/lib/features/tasks")).downloadJob,
  import: async () => (await (await import("@/lib/features/imports")).loadImportJobs()).importJob,
  "import-preview": async () => (await (await import("@/lib/features/imports")).loadImportJobs()).previewJob,

  evaluate: async () => (await import("@/lib/features/evaluations")).loadEvaluationJob(),
  "rank-suspects": async () => (await import("@/lib/features/review")).rankJob,
  curate: async () => (await import("@/lib/features/curation")).loadCurationJob(),
  synthesize: async () => (await import("@/lib/features/synthesis")).loadSynthesisJob(),
  "build-training-set": async () => (await import("@/lib/features/training-sets")).loadBuildJob(),
  "import-training-data": async () => (await import("@/lib/features/training-sets")).importDataJob,
  "check-training-data": async () => (await import("@/lib/features/recipes")).gateJob,
  "check-overlaps": async () => (await import("@/lib/features/lineage")).overlapJob,
  "reclaim-space": async () => (await import("@/lib/features/storage")).loadReclaimJob(),
  "build-task": async () => (await import("@/lib/features/task-building")).loadBuildTaskJob(),
  train: async () => (await import("@/lib/features/training")).loadTrainingJob(),
  serve: async () => (await import("@/lib/features/serving")).loadServeJob(),
  ingest: async () => (await import("@/lib/features/corpus")).loadIngestJob(),
};
