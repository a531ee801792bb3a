import { connectModel, type Endpoint, readIdentity } from "@/lib/adapters/inference";
import { ModelFailure } from "@/lib/core/inference/failure";
import type { ServerProfile } from "@/lib/core/inference/profile";
import { type Concurrency, createConcurrency } from "@/lib/core/runs/concurrency-tuner";
import { askInLanes, type Replica } from "@/lib/core/runs/lanes";
import { recordExposure } from "@/lib/features/datasets";
import type { StepContext, StepOutcome } from "@/lib/platform/jobs/job-kind";
import { leavingRoomForChat } from "@/lib/platform/outbound/chat-share";
import { createAnswerer } from "./answer-question";
import { createAnswerWriter } from "./answer-writer";
import { finishRun, stopRun } from "./finish-run";
import { type PendingQuestion, pendingQuestions } from "./pending-questions";
import { inputOf } from "./plan-input";
import type { FoundRun } from "./runs";

export interface Served {
  endpoint: Endpoint;
  servedName: string;
}

export interface Turn extends StepContext {
  replicas: Served[];
  judge?: Served & { profile: ServerProfile };
  /** When to hand the servers to the next job that is waiting. */
  endsAt: number;
}

const FIRST_GUESS = 16;

/** What this process has learnt of each server's capacity, kept from one step and run to the next. */
const learnt = new Map<string, Concurrency>();
/** The runs and servers whose exposure this process has recorded. */
const recorded = new Set<string>();

function concurrencyFor({ endpoint, servedName }: Served, { run }: FoundRun, chosen?: number): Concurrency {
  const fixed = chosen ?? run.profile.slots;
  const key = [endpoint.url, servedName, run.method, fixed].join(" ");
  const concurrency = learnt.get(key) ?? createConcurrency(fixed ?? FIRST_GUESS, fixed !== null);
  learnt.set(key, concurrency);
  return leavingRoomForChat(endpoint.url, concurrency);
}

/** Sorts the replicas into those that serve the run's weights, those that serve others, and those away. */
async function identify({ run }: FoundRun, replicas: Served[], signal: AbortSignal) {
  const sorted = { same: [] as Served[], changed: false, failure: undefined as ModelFailure | undefined };
  const check = async (replica: Served) => {
    try {
      const identity = await readIdentity(replica.endpoint, replica.servedName, run.profile.family, signal);
      if (run.identities.includes(identity)) sorted.same.push(replica);
      else sorted.changed = true;
    } catch (error) {
      if (!(error instanceof ModelFailure)) throw error;
      sorted.failure = error;
    }
  };
  await Promise.all(replicas.map(check));
  return sorted;
}

async function noteExposure(found: FoundRun, { job }: Turn, { endpoint, servedName }: Served): Promise<void> {
  const key = `${found.run.evaluationId} ${found.run.id} ${endpoint.url}`;
  if (recorded.has(key)) return;
  const builtIn = found.run.profile.family === "built-in" && !found.run.judgeId;
  const details = {
    server: builtIn ? "built-in runner" : endpoint.url,
    model: servedName,
    run: found.run.id,
  };
  const starter = { kind: "other", id: job.createdBy, name: inputOf(job).startedBy } as const;
  await recordExposure(starter, found.dataset, "send", details);
  recorded.add(key);
}

/** Asks a run's questions until they are done, the turn is over, or no replica answers. */
export async function advanceRun(found: FoundRun, turn: Turn): Promise<StepOutcome> {
  const { run, dataset, model } = found;
  const { job, signal } = turn;
  const pause = (failure?: ModelFailure) => ({
    paused: `${model.name} does not answer. ${failure?.message ?? ""}`,
  });
  if (run.identities.length === 0) return stopRun(found, true);
  if (run.done === run.total) return (await finishRun(found)) ? "finished" : "more";

  const before = await identify(found, turn.replicas, signal);
  if (before.same.length === 0) {
    return before.failure ? pause(before.failure) : stopRun(found, false);
  }
  for (const served of [...before.same, ...(run.judgeId && turn.judge ? [turn.judge] : [])]) {
    await noteExposure(found, turn, served);
  }

  const sensitivity = dataset.closeHold ? "close-hold" : "public";
  const { judge: judged } = turn;
  const judge =
    run.judgeId && judged
      ? connectModel(judged.endpoint, judged.servedName, judged.profile, { sensitivity, signal })
      : undefined;
  const writer = createAnswerWriter(found);
  let outage: ModelFailure | undefined;
  let wasPaused = job.message !== null;

  function replicaFor(served: Served): Replica<PendingQuestion> {
    const concurrency = concurrencyFor(served, found, inputOf(job).settings.concurrency);
    const onOverload = () => concurrency.overloaded(performance.now());
    const client = connectModel(served.endpoint, served.servedName, run.profile, {
      sensitivity,
      signal,
      onOverload,
    });
    const answer = createAnswerer(found, client, judge);
    async function ask(question: PendingQuestion): Promise<boolean> {
      const result = await answer(question);
      if (result instanceof ModelFailure) {
        outage = result;
        return false;
      }
      await writer.add(result);
      if (wasPaused) {
        wasPaused = false;
        await turn.unpause();
      }
      return true;
    }
    return { concurrency, cachePerSlot: run.profile.slots !== null, ask };
  }

  const over = () => signal.aborted || performance.now() > turn.endsAt;
  const ending = await askInLanes(pendingQuestions(run), before.same.map(replicaFor), over).finally(
    writer.close,
  );
  if (ending === "away") return pause(outage);
  // A restart between two attempts goes unnoticed, so the weights are checked after the answers too.
  if ((await identify(found, before.same, signal)).changed) return stopRun(found, true);
  return ending === "drained" && (await finishRun(found)) ? "finished" : "more";
}
