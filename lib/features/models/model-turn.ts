import type { StepContext, StepOutcome } from "@/lib/platform/jobs/job-kind";
import { type ServerTurn, withServerTurn } from "@/lib/platform/outbound/server-turn";
import type { OpenReplica } from "./open-replicas";
import type { Model } from "./registry";
import { turnNames } from "./weights";

/** With less for each, handing out the parts takes longer than it saves. */
const SMALLEST_PART = 50;

export interface ModelTurn extends ServerTurn {
  /** Those of a model's replicas that are this step's to use. */
  own(replicas: OpenReplica[]): OpenReplica[];
}

interface Need {
  models: Model[];
  /** The requests that are still to be made. */
  remaining: number;
  longestSeconds?: number;
}

/**
 * Runs a step's work during a turn on the models' servers. If there are several workers and every model has
 * several replicas, the batch is split instead, and each part is dealt replicas of its own.
 */
export async function withModelTurn(
  { models, remaining, longestSeconds }: Need,
  context: StepContext,
  work: (turn: ModelTurn) => Promise<StepOutcome>,
): Promise<StepOutcome> {
  const { part, signal } = context;
  const all = await Promise.all(models.map(async (model) => (await turnNames([model])).toSorted()));
  const most = Math.min(...all.map((names) => names.length), Math.floor(remaining / SMALLEST_PART));
  const parts = most > 1 ? Math.min(most, await context.countWorkers()) : 1;
  if (parts > 1) return { parts };

  const dealt = all.map((names) => part?.deal(names) ?? names);
  const own = (replicas: OpenReplica[]) =>
    part ? replicas.filter(({ endpoint }) => servers.has(endpoint.url)) : replicas;
  const servers = new Set(dealt.flat());
  return withServerTurn([...servers], (turn) => work({ ...turn, own }), signal, {
    ...context,
    longestSeconds,
  });
}
