import type { FrozenModel, Usage } from "@/db/schema/synthesis";
import { Refusal } from "@/lib/core/errors";
import type { Authors } from "@/lib/core/synthesis/generate-and-judge";
import {
  identifyReplicas,
  type ModelTurn,
  noteWeights,
  openReplicas,
  queueResource,
  readModel,
  requireClearance,
  withModelTurn,
} from "@/lib/features/models";
import type { StepContext, StepOutcome } from "@/lib/platform/jobs/job-kind";
import { createModelPool, Outage } from "./model-pool";
import { describeTrouble, hidingServers } from "./model-trouble";

/** Warm enough that a second attempt differs from the first. */
const WRITING_TEMPERATURE = 0.5;
/** Servers idle while a turn's last pairs finish, so it is long unless another job waits for them. */
const LONGEST_TURN_SECONDS = 600;
/** A replica that is away is tried again in the next turn. */
const SHORT_HANDED_MS = 30_000;
const JUDGING = { maxTokens: 400, temperature: 0, stop: [] };

export interface Team extends Authors {
  /** How many assignments to have in hand, to keep every server busy. */
  capacity(): number;
  /** True once the work should begin nothing more, and return. */
  isOver(): boolean;
}

interface Casting {
  generator: FrozenModel;
  judge: FrozenModel;
  maxTokens: number;
  /** Each call adds to it. */
  usage: Usage;
  /** How many assignments are left, from a job whose steps can each do a part of them. */
  remaining?: number;
  /** Set when the prompts are close-hold. Beside the cleared servers, they may go to those in `alsoCleared`. */
  closeHold?: { alsoCleared: string[] };
}

/** For `askInLanes`. The team's gates follow each server; the lanes only keep them supplied. */
export const concurrencyOf = (team: Team) => ({
  get limit() {
    return team.capacity();
  },
  completed() {},
  overloaded() {},
});

async function freeze(model: FrozenModel | null, context: StepContext): Promise<FrozenModel | null> {
  if (!model || model.weights) return model;
  const noted = await noteWeights(await readModel(model.id), context).catch(hidingServers(model));
  return { ...model, weights: { profile: noted.profile, identities: noted.identities } };
}

/** For a job's plan: both models with their weights noted, and the resource on which its batch takes turns. */
export async function freezeAuthors(
  cast: Record<"generator" | "judge", FrozenModel | null>,
  context: StepContext,
) {
  const generator = await freeze(cast.generator, context);
  const judge = cast.judge?.id === generator?.id ? generator : await freeze(cast.judge, context);
  const resource = generator ? await queueResource(await readModel(generator.id)) : undefined;
  return { generator, judge, resource };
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
  { generator, judge, maxTokens, usage, closeHold, remaining = 0 }: Casting,
  context: StepContext,
  work: (team: Team) => Promise<StepOutcome>,
): Promise<StepOutcome> {
  const { signal } = context;
  const releases: (() => void)[] = [];

  async function open(frozen: FrozenModel, turn: ModelTurn) {
    const { name, weights } = frozen;
    if (!weights) throw new Error("A model must be frozen before it is asked.");
    const model = await readModel(frozen.id);
    const checkClearance = async () => closeHold && requireClearance([model], closeHold.alsoCleared);
    await checkClearance();
    const opened = await openReplicas(model, { signal, ...closeHold }).catch(hidingServers(frozen));
    releases.push(opened.release);
    const own = turn.own(opened.replicas);
    const { same, failure } = await identifyReplicas(weights, own, signal, { waitForAll: false });
    if (same.length === 0 && failure) throw new Outage(describeTrouble(frozen, failure));
    if (same.length === 0 && !context.part) throw otherWeights(frozen);
    const checkAgain = async (waitForAll: boolean) => {
      if ((await identifyReplicas(weights, same, signal, { waitForAll })).changed) throw otherWeights(frozen);
    };
    return { name, profile: weights.profile, replicas: same, whole: !failure, checkAgain, checkClearance };
  }

  async function takeTurn(turn: ModelTurn): Promise<StepOutcome> {
    const began = performance.now();
    try {
      const writing = await open(generator, turn);
      const judging = judge.id === generator.id ? writing : await open(judge, turn);
      // Another part's replicas may still have the weights.
      if (writing.replicas.length === 0 || judging.replicas.length === 0) return "finished";
      const { writerFor, capacity, isWhole, close } = createModelPool(
        context,
        usage,
        closeHold ? "close-hold" : "public",
      );
      releases.push(close);
      const allThere = () => writing.whole && judging.whole && isWhole();
      const outcome = await work({
        generator: writerFor(writing, { maxTokens, temperature: WRITING_TEMPERATURE, stop: [] }),
        judge: writerFor(judging, JUDGING),
        capacity,
        isOver: () => turn.isOver() || (!allThere() && performance.now() - began > SHORT_HANDED_MS),
      });
      // A restart between two requests goes unnoticed, so the weights are checked afterwards too.
      for (const served of new Set([writing, judging])) await served.checkAgain(isWhole());
      return outcome;
    } catch (error) {
      if (error instanceof Outage) return { paused: error.message };
      throw error;
    } finally {
      for (const release of releases) release();
    }
  }

  const models = [await readModel(generator.id), await readModel(judge.id)];
  return withModelTurn({ models, remaining, longestSeconds: LONGEST_TURN_SECONDS }, context, takeTurn);
}
