import os from "node:os";
import { readIdentity } from "@/lib/adapters/inference";
import { isPassing, ModelFailure } from "@/lib/core/inference/failure";
import type { ServerProfile } from "@/lib/core/inference/profile";
import { withServerTurn } from "@/lib/platform/outbound/server-turn";
import type { Watcher } from "./built-in";
import { modelServerUrls, type OpenReplica, openReplicas } from "./open-replicas";
import { refreshProfile } from "./refresh-profile";
import { type Model, readModel } from "./registry";

/** How long work that one replica could begin waits for the others to say what they serve. */
const STRAGGLER_MS = 2000;

/** What a job notes of a model when it begins, so that it never goes on with other weights. */
export interface Weights {
  profile: ServerProfile;
  identities: string[];
}

export async function noteWeights(
  model: Model,
  watcher: Watcher,
): Promise<Weights & { first?: OpenReplica }> {
  const refresh = () =>
    refreshProfile(model, watcher).catch((error) => {
      // A known server that is away or failing must not fail the job: its batch waits for it.
      if (isPassing(error) && model.profile) return model.profile;
      throw error;
    });
  // A probe's requests count towards a server's limit too.
  const profile = await withServerTurn(await modelServerUrls(model), refresh, watcher.signal);
  const { replicas, release } = await openReplicas(await readModel(model.id), {
    ...watcher,
    alsoCleared: [],
  });
  release();
  const identities = [profile.identity, ...replicas.flatMap(({ identity }) => identity ?? [])];
  const weights = { profile, identities: [...new Set(identities)] };
  const { signal = new AbortController().signal } = watcher;
  if (replicas.length < 2) return { ...weights, first: replicas[0] };
  const { same } = await identifyReplicas(weights, replicas, signal, { waitForAll: false });
  return { ...weights, first: same[0] ?? replicas[0] };
}

/** Sorts the replicas into those that serve these weights, those that serve others, and those away. */
export async function identifyReplicas<Served extends Pick<OpenReplica, "endpoint" | "servedName">>(
  { profile, identities }: Weights,
  replicas: Served[],
  stop: AbortSignal,
  { waitForAll } = { waitForAll: true },
) {
  const sorted = { same: [] as Served[], changed: false, failure: undefined as ModelFailure | undefined };
  const late = new AbortController();
  const signal = AbortSignal.any([stop, late.signal]);
  const leaveOut = () => late.abort(new ModelFailure("unreachable", "A replica did not answer in time."));
  const check = async (replica: Served) => {
    try {
      const identity = await readIdentity(replica.endpoint, replica.servedName, profile.family, signal);
      // Such a server need not list its models, so a list that fails leaves only the name.
      if (profile.family === "openai" && identity === replica.servedName && !identities.includes(identity))
        throw new ModelFailure(
          "faulty",
          `${replica.endpoint.url} does not list its models as it did before.`,
        );
      if (!identities.includes(identity)) sorted.changed = true;
      else if (sorted.same.push(replica) === 1 && !waitForAll) setTimeout(leaveOut, STRAGGLER_MS).unref();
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
