import { and, eq, isNull } from "drizzle-orm";
import { db } from "@/db/client";
import { only } from "@/db/rows";
import { embeddingBlocks, embeddingSets } from "@/db/schema/curation";
import { embedOnServer, fetchEmbeddingModel, inThread } from "@/lib/adapters/embeddings";
import type { Endpoint } from "@/lib/adapters/inference";
import { cosine, emptyRows, type Rows } from "@/lib/core/curation/vectors";
import { Refusal } from "@/lib/core/errors";
import { type Dataset, recordExposure } from "@/lib/features/datasets";
import { endpointOf, readServer } from "@/lib/features/models";
import type { StepContext } from "@/lib/platform/jobs/job-kind";
import { type FoundCuration, inputOf, readCuration } from "./find-curation";

/** Gives a vector for each text. None may be empty. */
export type Embed = (texts: string[]) => Promise<Rows>;

const FINGERPRINT_TEXT = "The river rose overnight, and the morning convoy took the northern road.";
const SAME_WEIGHTS = 0.99;

const exposed = new Set<string>();

export async function clearedEndpoint(serverId: string, dataset: Dataset): Promise<Endpoint> {
  const endpoint = endpointOf(await readServer(serverId));
  if (endpoint.cleared || !dataset.closeHold) return endpoint;
  const message = `Close-hold records go only to servers that an administrator has cleared, and ${endpoint.url} is not. Ask for clearance, or use the built-in model.`;
  throw new Refusal("forbidden", message, { details: { uncleared: [{ serverId, url: endpoint.url }] } });
}

/** Vectors of two models cannot be compared, so a set whose model has changed is given up. */
async function requireSameWeights({ set }: FoundCuration, fingerprint: number[]): Promise<void> {
  const isSet = eq(embeddingSets.id, set.id);
  await db()
    .update(embeddingSets)
    .set({ fingerprint })
    .where(and(isSet, isNull(embeddingSets.fingerprint)));
  const first = only(await db().select().from(embeddingSets).where(isSet)).fingerprint ?? [];
  if (first.length === fingerprint.length && cosine(first, fingerprint) >= SAME_WEIGHTS) return;
  await db().transaction(async (tx) => {
    await tx.update(embeddingSets).set({ key: null }).where(isSet);
    await tx.delete(embeddingBlocks).where(eq(embeddingBlocks.setId, set.id));
  });
  const message = `The server now has other weights under the name "${set.model}". Curate again to embed every record with them.`;
  throw new Refusal("conflict", message);
}

async function openServer(found: FoundCuration, serverId: string, signal: AbortSignal): Promise<Embed> {
  const { model } = found.set;
  const endpoint = await clearedEndpoint(serverId, found.dataset);
  const probe = await embedOnServer(endpoint, model, [FINGERPRINT_TEXT], { sensitivity: "public", signal });
  await requireSameWeights(found, [...probe.values]);
  return async (texts) => {
    if (texts.length === 0) return emptyRows(0, probe.width);
    // The marking and the clearance may have changed since the last call.
    const { dataset } = await readCuration(found.job.id);
    const now = await clearedEndpoint(serverId, dataset);
    const exposure = `${found.job.id} ${now.url}`;
    if (!exposed.has(exposure)) {
      const details = { server: now.url, model, curation: found.job.id };
      await recordExposure(inputOf(found).actor, dataset, "send", details);
      exposed.add(exposure);
    }
    const sensitivity = dataset.closeHold ? "close-hold" : "public";
    const vectors = await embedOnServer(now, model, texts, { sensitivity, signal });
    if (vectors.width === probe.width) return vectors;
    throw new Refusal("conflict", `${now.url} sends vectors of more than one length for "${model}".`);
  };
}

export async function openEmbedder(found: FoundCuration, { signal, report }: StepContext): Promise<Embed> {
  if (found.set.serverId) return openServer(found, found.set.serverId, signal);
  const folder = await fetchEmbeddingModel({
    signal,
    onProgress: ({ done, total }) =>
      report({ stage: "Downloading the embedding model", unit: "bytes", done, total }),
  });
  return (texts) => inThread("embed", { folder, texts }, signal);
}
