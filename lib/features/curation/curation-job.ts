import { ModelFailure } from "@/lib/core/inference/failure";
import { readServer } from "@/lib/features/models";
import type { JobKind, Stage, StepContext, StepOutcome } from "@/lib/platform/jobs/job-kind";
import { withLocks } from "@/lib/platform/locks";
import { withServerTurn } from "@/lib/platform/outbound/server-turn";
import { analysisFor } from "./analyse-topics";
import { openEmbedder } from "./embedder";
import { type FoundCuration, readCuration, splitOf } from "./find-curation";
import { requireEnough, screenRecords } from "./screen-records";
import { storeSelection } from "./store-selection";
import { BLOCK_ROWS, embedBlock, missingBlocks } from "./stored-embeddings";

/** So many workers can run the built-in model on one dataset at once. A server is kept busy by one. */
const BUILT_IN_LANES = 4;
const TURN_MS = 5000;

const laneOf = ({ set }: FoundCuration, block: number) => String(set.serverId ? 0 : block % BUILT_IN_LANES);

const missingIn = async (lane: string, found: FoundCuration) =>
  (await missingBlocks(found)).filter((block) => laneOf(found, block) === lane);

function embeddingStage(found: FoundCuration, missing: number[]): Stage {
  const total = splitOf(found).rows;
  const left = missing.reduce((rows, block) => rows + Math.min(BLOCK_ROWS, total - block * BLOCK_ROWS), 0);
  return { stage: "Embedding", unit: "records", done: total - left, total };
}

/** Embeds a lane's missing blocks for one turn. */
async function advanceLane(found: FoundCuration, lane: string, context: StepContext): Promise<void> {
  const blocks = await missingIn(lane, found);
  if (blocks.length === 0) return;
  const embed = await openEmbedder(found, context);
  const ends = Date.now() + TURN_MS;
  for (const block of blocks) {
    await embedBlock(found, block, embed);
    await context.unpause();
    context.report(embeddingStage(found, await missingBlocks(found)));
    if (Date.now() > ends) return;
  }
}

/** Two curations of the same text share a lane's work instead of both doing it. */
async function inTurn(found: FoundCuration, lane: string, context: StepContext): Promise<void> {
  const { id, serverId } = found.set;
  const work = () => advanceLane(found, lane, context);
  if (!serverId) return withLocks([`embeddings ${id} ${lane}`], work, context.signal);
  return withServerTurn([(await readServer(serverId)).url], work, context.signal);
}

function finish(context: StepContext): Promise<void> {
  const work = async () => {
    const found = await readCuration(context.job.id);
    if (found.curation.datasetId) return;
    const analysis = await analysisFor(found, context);
    requireEnough(analysis.breakdown, found.curation.recipe);
    await storeSelection(found, analysis, context);
  };
  return withLocks([`curation ${context.job.id}`], work, context.signal);
}

function pauseIfAway(error: unknown): StepOutcome {
  const away = error instanceof ModelFailure && ["unreachable", "overloaded"].includes(error.kind);
  if (away) return { paused: error.message };
  throw error;
}

async function step(lane: string, context: StepContext): Promise<StepOutcome> {
  const found = await readCuration(context.job.id);
  if ((await missingIn(lane, found)).length > 0) await inTurn(found, lane, context);
  const missing = await missingBlocks(found);
  if (missing.some((block) => laneOf(found, block) === lane)) return "more";
  // The lane that ends last sees every block, and does the rest.
  if (missing.length === 0) await finish(context);
  return "finished";
}

export const curationJob: JobKind = {
  async plan(context) {
    const found = await readCuration(context.job.id);
    const missing = await missingBlocks(found);
    if (missing.length === 0) return { batches: [{ key: laneOf(found, 0) }] };
    // A size that the filters rule out is refused before hours of embedding, not after.
    await screenRecords(found, context);
    const lanes = [...new Set(missing.map((block) => laneOf(found, block)))];
    const { serverId, id } = found.set;
    const server = serverId && (await readServer(serverId)).url;
    const batches = lanes.map((key) => ({ key, resource: server || `embeddings ${id} ${key}` }));
    return { batches, stage: embeddingStage(found, missing) };
  },
  step: (lane, context) => step(lane, context).catch(pauseIfAway),
};
