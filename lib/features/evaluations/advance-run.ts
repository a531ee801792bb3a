import { connectModel, type Endpoint } from "@/lib/adapters/inference";
import { ModelFailure } from "@/lib/core/inference/failure";
import type { ModelClient } from "@/lib/core/inference/model";
import type { ServerProfile } from "@/lib/core/inference/profile";
import { createStallWatch, STILL_WAITING } from "@/lib/core/inference/stall-watch";
import { askInLanes, type Replica } from "@/lib/core/runs/lanes";
import { askKnownGood } from "@/lib/core/scoring/ask";
import { recordExposure } from "@/lib/features/datasets";
import { identifyReplicas } from "@/lib/features/models";
import { createBatchWriter } from "@/lib/platform/jobs/batch-writer";
import type { StepContext, StepOutcome } from "@/lib/platform/jobs/job-kind";
import { serverConcurrency } from "@/lib/platform/outbound/server-concurrency";
import { createAnswerer, JudgeOutage } from "./answer-question";
import { type Answer, storeAnswers } from "./answer-writer";
import { finishRun, stopRun } from "./finish-run";
import { type PendingQuestion, pendingQuestions } from "./pending-questions";
import { inputOf } from "./plan-input";
import type { FoundRun } from "./runs";
import type { Assigned } from "./share-runs";

export interface Served {
  endpoint: Endpoint;
  servedName: string;
  place: string;
}

export interface Turn extends StepContext {
  replicas: Served[];
  judge?: Served & { profile: ServerProfile };
  /** The fraction of the model's replicas that these are. */
  share: number;
  isOver(): boolean;
}

const FIRST_GUESS = 16;

/** The runs and servers whose exposure this process has recorded. */
const recorded = new Set<string>();

async function noteExposure(found: FoundRun, { job }: Turn, { place, servedName }: Served): Promise<void> {
  const key = `${found.run.evaluationId} ${found.run.id} ${place} ${servedName}`;
  if (recorded.has(key)) return;
  const details = { server: place, model: servedName, run: found.run.id };
  const starter = { kind: "other", id: job.createdBy, name: inputOf(job).startedBy } as const;
  await recordExposure(starter, found.dataset, "send", details);
  recorded.add(key);
}

/** Asks a run's questions until they are done, the turn is over, or no replica answers. */
export async function advanceRun(found: Assigned, turn: Turn): Promise<StepOutcome> {
  const { run, dataset, model, cut } = found;
  const { job, signal } = turn;
  const pause = (failure?: ModelFailure) => ({
    paused: `${failure instanceof JudgeOutage ? `The judge ${found.judge}` : model.name} does not answer. ${failure?.message ?? ""}`,
  });
  if (run.identities.length === 0) return stopRun(found, true);
  // A run that parts share is scored once they have rejoined.
  if (cut && run.done === run.total) return "finished";
  if (run.done === run.total) return (await finishRun(found)) ? "finished" : "more";

  const before = await identifyReplicas(run, turn.replicas, signal, { waitForAll: false });
  if (before.same.length === 0) {
    if (before.failure) return pause(before.failure);
    // Another part's replicas may still have the weights.
    return turn.part ? "finished" : stopRun(found, false);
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
  const writer = createBatchWriter<Answer>((batch, seconds) =>
    storeAnswers(found, batch, seconds * turn.share),
  );
  let outage: ModelFailure | undefined;
  let wasPaused = job.message !== null;
  const stalls = createStallWatch({
    signal,
    hasRelief: () => turn.part?.isOutdated() ?? false,
    onWaiting() {
      wasPaused = true;
      turn.pause(`${model.name} does not answer. ${STILL_WAITING}`).catch(() => {});
    },
  });

  function replicaFor(served: Served): Replica<PendingQuestion> {
    const concurrency = serverConcurrency(served.endpoint.url, {
      kind: `${served.servedName} ${run.method}`,
      fixed: inputOf(job).settings.concurrency ?? run.profile.slots,
      firstGuess: FIRST_GUESS,
    });
    const onOverload = () => concurrency.overloaded(performance.now());
    const watched = stalls.watch(() => askKnownGood(client, run.method, run.chat));
    const options = { sensitivity, onOverload, ...watched.options } as const;
    const client: ModelClient = connectModel(served.endpoint, served.servedName, run.profile, options);
    const answer = createAnswerer(found, client, judge);
    async function ask(question: PendingQuestion): Promise<boolean> {
      const result = await answer(question);
      if (result instanceof ModelFailure) {
        outage = result;
        watched.markAway();
        return false;
      }
      watched.answered();
      await writer.add(result);
      if (wasPaused) {
        wasPaused = false;
        await turn.unpause();
      }
      return true;
    }
    return { concurrency, cachePerSlot: run.profile.slots !== null, ask };
  }

  const over = () => signal.aborted || turn.isOver();
  const ending = await askInLanes(pendingQuestions(run, cut), before.same.map(replicaFor), over)
    .finally(stalls.close)
    .finally(writer.close);
  if (ending === "away") return pause(outage);
  // A restart between two attempts goes unnoticed, so the weights are checked after the answers too.
  const after = await identifyReplicas(run, before.same, signal, { waitForAll: !outage });
  if (after.changed) return stopRun(found, true);
  return ending === "drained" && (cut || (await finishRun(found))) ? "finished" : "more";
}
