import type { Permission } from "@/lib/core/access/permissions";
import { api } from "@/lib/web/api";

export type May = (permission: Permission) => boolean;

/** What the installation holds, as far as this user may know. */
export async function readSituation(may: May) {
  const trains = may("training:manage");
  const [models, boards, users, clusters, datasets, corpora, pairs, sets, training] = await Promise.all([
    may("models:view") ? api.models.list() : [],
    may("boards:view") ? api.boards.list() : [],
    may("users:manage") ? api.accounts.listUsers() : [],
    may("clusters:view") ? api.clusters.choices() : [],
    may("datasets:manage") ? api.datasets.list({}) : [],
    may("documents:reserve") ? api.corpora.reservable() : [],
    trains ? api.synthesis.list() : [],
    trains ? api.trainingSets.list() : [],
    trains ? api.training.list({}) : null,
  ]);
  return { models, boards, users, clusters, datasets, corpora, pairs, sets, jobs: training?.jobs ?? [] };
}

export type Situation = Awaited<ReturnType<typeof readSituation>> & { may: May; evaluated: boolean };
