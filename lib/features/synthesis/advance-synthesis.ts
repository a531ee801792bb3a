import { Refusal } from "@/lib/core/errors";
import { askInLanes } from "@/lib/core/runs/lanes";
import { needsModel, pairId } from "@/lib/core/synthesis/categories";
import { createConverter } from "@/lib/core/synthesis/convert-chunk";
import { explainStop, extendStreak, isHopeless } from "@/lib/core/synthesis/early-stop";
import { createQuota } from "@/lib/core/synthesis/quota";
import { reservedDocuments } from "@/lib/features/corpus";
import { createBatchWriter } from "@/lib/platform/jobs/batch-writer";
import type { StepContext, StepOutcome } from "@/lib/platform/jobs/job-kind";
import { concurrencyOf, type Team } from "./authors";
import type { Synthesis } from "./find-synthesis";
import { FailedRequest } from "./model-pool";
import { pendingWork, stillWanted, type Work } from "./pending-work";
import { originOf } from "./source";
import { addUsage, type Outcome, storeOutcomes } from "./store-pairs";
import { watchTurn } from "./watch-turn";

type Converter = ReturnType<typeof createConverter>;

/** Converts each category in turn, until one fails and takes the others with it. */
async function settle({ chunk, position, categories }: Work, convert: Converter): Promise<Outcome[]> {
  const source = { id: chunk.id, origin: originOf(chunk), text: chunk.text };
  const outcomes = categories.map((category): Outcome => {
    const place = { id: pairId(position, category), chunkId: chunk.id, documentId: chunk.documentId };
    return { ...place, category, state: "dropped", rejections: [] };
  });
  try {
    for (const outcome of outcomes) {
      Object.assign(outcome, await convert(source, outcome.category));
      if (outcome.passed) continue;
      outcome.state = "unsuitable";
      return outcomes;
    }
  } catch (error) {
    if (!(error instanceof FailedRequest)) throw error;
    const rejections = [{ reason: "server" as const, detail: error.message }];
    return outcomes.map((outcome) => ({ ...outcome, state: "error", passed: undefined, rejections }));
  }
  return outcomes.map((outcome) => ({ ...outcome, state: "passed" }));
}

/** Makes pairs until the chunks or the turn are over, the target is met, or nearly all are seen to fail. */
export async function advanceSynthesis(
  found: Synthesis,
  team: Team,
  context: StepContext,
): Promise<StepOutcome> {
  const { recipe, usage } = found;
  const convert = createConverter(recipe, team);
  const quota = createQuota(await stillWanted(found, context.part));
  const size = recipe.dropWholeChunk ? recipe.categories.length : 1;
  let { streak } = found;
  let wasPaused = context.job.message !== null;
  const reserved = await reservedDocuments(found.corpusId);
  const turn = await watchTurn(found.corpusId);
  let counted = { ...usage };
  const writer = createBatchWriter<Outcome>(async (batch, seconds) => {
    const upTo = { ...usage, seconds: counted.seconds + seconds / (context.part?.count ?? 1) };
    await storeOutcomes(found, batch, { streak, used: addUsage(upTo, counted, -1) });
    counted = upTo;
  });

  async function ask(work: Work): Promise<boolean> {
    if (!(await quota.reserve(size))) return true;
    let outcomes: Outcome[] = [];
    try {
      if (turn.isUsable(work.chunk)) outcomes = await settle(work, convert);
    } finally {
      quota.settle(size, outcomes.filter(({ state }) => state === "passed").length);
    }
    const asked = outcomes.filter(
      ({ category, rejections }) => needsModel(category) && rejections[0]?.reason !== "too_short",
    );
    if (asked.length > 0 && !isHopeless(streak)) {
      const passed = asked.every(({ state }) => state === "passed");
      streak = extendStreak(
        streak,
        passed,
        asked.flatMap(({ rejections }) => rejections),
      );
    }
    await writer.add(...outcomes);
    if (wasPaused && asked.length > 0) {
      wasPaused = false;
      await context.unpause();
    }
    return true;
  }

  const isMet = () => !quota.hasRoomFor(size);
  const stop = () => context.signal.aborted || team.isOver() || isMet() || isHopeless(streak);
  const ending = await askInLanes(
    pendingWork(found, (chunk) => turn.isUsable(chunk) && !reserved.has(chunk.documentId), context.part),
    [{ concurrency: concurrencyOf(team), cachePerSlot: false, ask }],
    stop,
  )
    .finally(turn.close)
    .finally(writer.close);
  if (ending === "drained" || isMet()) return "finished";
  if (isHopeless(streak)) throw new Refusal("unavailable", explainStop(streak));
  return "more";
}
