import type { FrozenTask, TaskGroup } from "@/lib/features/tasks";
import type { Job } from "@/lib/platform/jobs/job-kind";
import type { EvaluationSettings } from "./schemas";

export const EVALUATE = "evaluate";

/** What an evaluation's job holds: the request, with every name resolved and every right checked. */
export interface EvaluationInput {
  settings: EvaluationSettings;
  models: { id: string; name: string }[];
  judgeId: string | null;
  tasks: FrozenTask[];
  groups: TaskGroup[];
  /** Servers that the operator named, which are cleared for this evaluation alone. */
  clearedUrls: string[];
  startedBy: string;
  /** After a repair: for each model, the run on the earlier data whose replies are used again. */
  rescores?: number[];
}

export const inputOf = (job: Job) => job.input as EvaluationInput;
