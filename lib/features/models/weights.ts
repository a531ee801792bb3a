import os from "node:os";
import { readIdentity } from "@/lib/adapters/inference";
import { ModelFailure } from "@/lib/core/inference/failure";
import type { ServerProfile } from "@/lib/core/inference/profile";
import type { Watcher } from "./built-in";
import { modelServerUrls, type OpenReplica, openReplicas } from "./open-replicas";
import { refreshProfile } from "./refresh-profile";
import { type Model, readModel } from "./registry";

/** What a job notes of a model when it begins, so that it never goes on with other weights. */
export interface Weights {
  profile: ServerProfile;
  identities: string[];
}

export async function noteWeights(
  model: Model,
  watcher: Watcher,
): Promise<Weights & { first?: OpenReplica }> {
  const profile = await refreshProfile(model, watcher).catch((error) => {
    // A known server that is away must not fail the job: its batch waits for it.
    if (error instanceof ModelFailure && error.kind === "unreachable" && model.profile) return model.profile;
    throw error;
  });
  const { replicas, release } = await openReplicas(await readModel(model.id), {
    ...watcher,
    alsoCleared: [],
  });
  release();
  const identities = [profile.identity, ...replicas.flatMap(({ identity }) => identity ?? [])];
  return { profile, identities: [...new Set(identities)], first: replicas[0] };
}

/** Sorts the replicas into those that serve these weights, those that serve others, and those away. */
export async function identifyReplicas<Served extends Pick<OpenReplica, "endpoint" | "servedName">>(
  { profile, identities }: Weights,
  replicas: Served[],
  signal: AbortSignal,
) {
  const sorted = { same: [] as Served[], changed: false, failure: undefined as ModelFailure | undefined };
  const check = async (replica: Served) => {
    try {
      const identity = await readIdentity(replica.endpoint, replica.servedName, profile.family, signal);
      if (identities.includes(identity)) sorted.same.push(replica);
      else sorted.changed = true;
    } catch (error) {
      if (!(error instanceof ModelFailure)) throw error;
      sorted.failure = error;
    }
  };
  await Promise.all(replicas.map(check));
  return sorted;
}

/** The names under which jobs take turns on these models' servers. */
export async function turnNames(models: Model[]): Promise<string[]> {
  const names = models.map((model) =>
    model.hosting === "built-in" ? [`built-in runner on ${os.hostname()}`] : modelServerUrls(model),
  );
  return [...new Set((await Promise.all(names)).flat())];
}

/** The queue's name for a model's servers. */
export async function queueResource(model: Model): Promise<string> {
  return (await modelServerUrls(model)).toSorted().join(" ") || "built-in runner";
}
