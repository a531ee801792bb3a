import type { JobKinds } from "@/lib/platform/jobs/job-kind";

/** Every kind of long work, listed once, for workers and for commands that run their own jobs. */
export const jobKinds: JobKinds = {
  evaluate: async () => (await import("@/lib/features/evaluations")).loadEvaluationJob(),
};
