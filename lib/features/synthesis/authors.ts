import type { FrozenModel, Usage } from "@/db/schema/synthesis";
import { Refusal } from "@/lib/core/errors";
import type { Authors } from "@/lib/core/synthesis/generate-and-judge";
import { identifyReplicas, noteWeights, openReplicas, readModel, turnNames } from "@/lib/features/models";
import type { StepContext, StepOutcome } from "@/lib/platform/jobs/job-kind";
import { withServerTurn } from "@/lib/platform/outbound/server-turn";
import { createModelPool, Outage } from "./model-pool";
import { describeTrouble, withoutAddresses } from "./model-trouble";

/** Warm enough that a second attempt differs from the first. */
const WRITING_TEMPERATURE = 0.5;
const JUDGING = { maxTokens: 400, temperature: 0, stop: [] };

export interface Team extends Authors {
  /** How many assignments to have in hand, to keep every server busy. */
  capacity(): number;
}

interface Casting {
  generator: FrozenModel;
  judge: FrozenModel;
  maxTokens: number;
  /** Each call adds to it. */
  usage: Usage;
}

/** For a job's plan. */
export async function freezeModel(model: FrozenModel, context: StepContext): Promise<FrozenModel> {
  if (model.weights) return model;
  const noted = await noteWeights(await readModel(model.id), context).catch(withoutAddresses(model));
  return { ...model, weights: { profile: noted.profile, identities: noted.identities } };
}

const otherWeights = ({ name }: FrozenModel) =>
  new Refusal(
    "unavailable",
    `The server of ${name} now has other weights under that name. Restore them and resume, or start a new job.`,
  );

/**
 * Runs one step's work during a turn on the models' servers, having checked that they still have the same
 * weights. An `Outage` that the work throws pauses the job.
 */
export async function withAuthors(
  { generator, judge, maxTokens, usage }: Casting,
  signal: AbortSignal,
  work: (team: Team) => Promise<StepOutcome>,
): Promise<StepOutcome> {
  const releases: (() => void)[] = [];

  async function open(frozen: FrozenModel) {
    const { name, weights } = frozen;
    if (!weights) throw new Error("A model must be frozen before it is asked.");
    const opened = await openReplicas(await readModel(frozen.id), { signal }).catch(withoutAddresses(frozen));
    releases.push(opened.release);
    const { same, failure } = await identifyReplicas(weights, opened.replicas, signal);
    if (same.length === 0)
      throw failure ? new Outage(describeTrouble(frozen, failure)) : otherWeights(frozen);
    const checkAgain = async () => {
      if ((await identifyReplicas(weights, same, signal)).changed) throw otherWeights(frozen);
    };
    return { name, profile: weights.profile, replicas: same, checkAgain };
  }

  async function takeTurn(): Promise<StepOutcome> {
    try {
      const writing = await open(generator);
      const judging = judge.id === generator.id ? writing : await open(judge);
      const { writerFor, capacity } = createModelPool(signal, usage);
      const outcome = await work({
        generator: writerFor(writing, { maxTokens, temperature: WRITING_TEMPERATURE, stop: [] }),
        judge: writerFor(judging, JUDGING),
        capacity,
      });
      // A restart between two requests goes unnoticed, so the weights are checked afterwards too.
      for (const served of new Set([writing, judging])) await served.checkAgain();
      return outcome;
    } catch (error) {
      if (error instanceof Outage) return { paused: error.message };
      throw error;
    } finally {
      for (const release of releases) release();
    }
  }

  const servers = await turnNames([await readModel(generator.id), await readModel(judge.id)]);
  return withServerTurn(servers, takeTurn, signal);
}
