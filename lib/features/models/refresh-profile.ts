import { eq } from "drizzle-orm";
import type { Database } from "@/db/client";
import { modelReplicas, models } from "@/db/schema/models";
import { Refusal } from "@/lib/core/errors";
import { ModelFailure } from "@/lib/core/inference/failure";
import type { ServerProfile } from "@/lib/core/inference/profile";
import { probeBuiltIn, type Watcher } from "./built-in";
import { commonProfile, evidentDifference, type Findings, hasSameWeights } from "./findings";
import { probeReplica } from "./probe-replica";
import {
  changeRegistry,
  endpointOf,
  hasResults,
  isReplica,
  type Model,
  type Replica,
  readModel,
  readReplicas,
} from "./registry";

const FRESH_MS = 10_000;

export function displacement(model: Model): Refusal {
  return new Refusal(
    "conflict",
    `Other weights are now served in place of "${model.name}", and its scores must not be mixed with theirs. ` +
      "Add the new weights as a model of their own, or serve the old ones again.",
  );
}

export function serverless(model: Model): Refusal {
  return new Refusal("conflict", `"${model.name}" has no server. An administrator can give it one.`);
}

async function store(tx: Database, id: string, values: Partial<Model>): Promise<void> {
  await tx.update(models).set(values).where(eq(models.id, id));
}

/** A model that has no results yet simply follows its weights. */
async function refreshBuiltIn(model: Model, watcher: Watcher): Promise<ServerProfile | Refusal> {
  const profile = await probeBuiltIn(model.reference, watcher);
  const changed = model.profile !== null && model.profile.identity !== profile.identity;
  return changeRegistry(async (tx) => {
    const displaced = changed && (await hasResults(model.id, tx));
    await store(tx, model.id, { displaced, probedAt: new Date(), ...(displaced ? {} : { profile }) });
    return displaced ? displacement(model) : profile;
  });
}

type Attempt = { replica: Replica; found?: Findings; failure?: Refusal };

function abilitiesOf({ profile }: Pick<Findings, "profile">): string {
  const { family, identity, completion, chat, topTokens, continuations, thinking } = profile;
  return [
    family,
    identity,
    completion,
    chat,
    topTokens.completion,
    topTokens.chat,
    continuations,
    thinking,
  ].join();
}

async function attempt(replica: Replica, signal?: AbortSignal): Promise<Attempt> {
  try {
    const probe = () => probeReplica(endpointOf(replica.server), replica.servedName, signal);
    const found = await probe();
    if (abilitiesOf(found) === abilitiesOf(replica)) return { replica, found };
    // A passing fault in mid-probe looks like a lost ability, and would change how the model is scored.
    const again = await probe();
    const confirmed = [found, replica].map(abilitiesOf).includes(abilitiesOf(again));
    if (confirmed) return { replica, found: again };
    throw new ModelFailure("faulty", `${replica.server.url} answers differently each time. Check its log.`);
  } catch (error) {
    if (error instanceof Refusal && !signal?.aborted) return { replica, failure: error };
    throw error;
  }
}

async function refreshServed(model: Model, signal?: AbortSignal): Promise<ServerProfile | Refusal> {
  const attempts = await Promise.all((await readReplicas([model.id])).map((one) => attempt(one, signal)));
  const isUnchanged = ({ replica, found }: Attempt) =>
    found && hasSameWeights({ profile: replica.profile, fingerprint: model.fingerprint }, found);
  const lead = attempts[0]?.found;
  const changedAsOne = attempts.every(
    (one) => lead && one.found && !isUnchanged(one) && !evidentDifference(lead, one.found),
  );
  return changeRegistry(async (tx) => {
    const follows = changedAsOne && !(await hasResults(model.id, tx));
    const kept: Findings[] = [];
    for (const one of attempts) {
      const { replica, found, failure } = one;
      const accepted = follows || isUnchanged(one) ? found : undefined;
      if (accepted) kept.push(accepted);
      const displaced = found ? !accepted : replica.displaced;
      const values = { displaced, problem: failure?.message ?? null, profile: accepted?.profile };
      await tx.update(modelReplicas).set(values).where(isReplica(replica));
    }
    const [first, ...others] = kept;
    if (!first) {
      const displaced = attempts.length > 0 && attempts.every(({ found }) => found);
      await store(tx, model.id, { displaced, probedAt: new Date() });
      const failure = attempts.find((one) => one.failure)?.failure;
      return displaced ? displacement(model) : (failure ?? serverless(model));
    }
    // A replica that is away may return during a run, so its limits still count.
    const away = attempts.filter(({ replica, found }) => !found && !replica.displaced);
    const limits = [...others, ...away.map(({ replica }) => replica)].map((one) => one.profile);
    const identity = (follows ? null : model.profile?.identity) ?? first.profile.identity;
    const profile = { ...commonProfile(first.profile, ...limits), identity };
    const fingerprint = (follows ? null : model.fingerprint) ?? first.fingerprint;
    await store(tx, model.id, { profile, fingerprint, displaced: false, probedAt: new Date() });
    return profile;
  });
}

/** Probes every replica and stores what each did, even when that ends in a refusal. */
export async function probeAgain(model: Model, watcher: Watcher): Promise<ServerProfile> {
  const outcome =
    model.hosting === "built-in"
      ? await refreshBuiltIn(model, watcher)
      : await refreshServed(model, watcher.signal);
  if (outcome instanceof Refusal) throw outcome;
  return outcome;
}

/**
 * What the model can do now. Throws a `ModelFailure` when no replica answers, and a "conflict" when only
 * other weights do. The profile's identity stays the same whichever replicas answer.
 */
export async function refreshProfile({ id }: Model, watcher: Watcher): Promise<ServerProfile> {
  const model = await readModel(id);
  const fresh = model.probedAt && Math.abs(Date.now() - model.probedAt.getTime()) < FRESH_MS;
  if (fresh && model.profile && !model.displaced) {
    const replicas = await readReplicas([id]);
    const answered = replicas.some(({ problem, displaced }) => !problem && !displaced);
    if (answered || model.hosting === "built-in") return model.profile;
  }
  return probeAgain(model, watcher);
}
