import type { JobKinds } from "@/lib/platform/jobs/job-kind";

/** Every kind of long work, listed once, for workers and for commands that run their own jobs. */
export const jobKinds: JobKinds = {
  "prepare-model": async () => (await import("@/lib/features/models")).prepareModelJob,

  evaluate: async () => (await import("@/lib/features/evaluations")).loadEvaluationJob(),
};
