import { type AnyRouter, lazy, type RouterClient } from "@orpc/server";

/** A feature is loaded when first called, so that a command loads only what it needs. */
function feature<Operations extends AnyRouter>(load: () => Promise<{ operations: Operations }>) {
  return lazy(async () => ({ default: (await load()).operations }));
}

/** Every operation, listed once. Pages, actions, REST and the command line all call through it. */
export const router = {
  accounts: feature(() => import("@/lib/features/accounts")),
  auditLog: feature(() => import("@/lib/features/audit-log")),
  datasets: feature(() => import("@/lib/features/datasets")),
  imports: feature(() => import("@/lib/features/imports")),
  curation: feature(() => import("@/lib/features/curation")),
  tasks: feature(() => import("@/lib/features/tasks")),
  taskBuilds: feature(() => import("@/lib/features/task-building")),
  evaluations: feature(() => import("@/lib/features/evaluations")),
  answers: feature(() => import("@/lib/features/answers")),
  boards: feature(() => import("@/lib/features/boards")),
  comparisons: feature(() => import("@/lib/features/comparisons")),
  review: feature(() => import("@/lib/features/review")),
  chat: feature(() => import("@/lib/features/chat")),
  promptSets: feature(() => import("@/lib/features/prompt-sets")),
  votes: feature(() => import("@/lib/features/votes")),
  synthesis: feature(() => import("@/lib/features/synthesis")),
  trainingSets: feature(() => import("@/lib/features/training-sets")),
  training: feature(() => import("@/lib/features/training")),
  recipes: feature(() => import("@/lib/features/recipes")),
  lineage: feature(() => import("@/lib/features/lineage")),
  corpora: feature(() => import("@/lib/features/corpus")),
  clusters: feature(() => import("@/lib/features/clusters")),
  serving: feature(() => import("@/lib/features/serving")),
  files: feature(() => import("@/lib/features/files")),
  jobs: feature(() => import("@/lib/features/jobs")),
  storage: feature(() => import("@/lib/features/storage")),
  settings: feature(() => import("@/lib/features/settings")),
  models: feature(() => import("@/lib/features/models")),
  servers: lazy(async () => ({ default: (await import("@/lib/features/models")).serverOperations })),
};

export type Api = RouterClient<typeof router>;
