import { eq } from "drizzle-orm";
import { db } from "@/db/client";
import { datasets } from "@/db/schema/datasets";
import { streamReply } from "@/lib/adapters/inference";
import type { Actor } from "@/lib/core/access/actor";
import type { ChatSettings } from "@/lib/core/chat/conversation";
import { TRANSCRIPT_STOPS, transcriptOf } from "@/lib/core/chat/history";
import { Refusal } from "@/lib/core/errors";
import { ModelFailure } from "@/lib/core/inference/failure";
import type { ChatMessage } from "@/lib/core/inference/model";
import { recordExposure } from "@/lib/features/datasets";
import {
  endpointOf,
  type Model,
  openReplicas,
  type Replica,
  refreshProfile,
  requireClearance,
} from "@/lib/features/models";
import { chatLoad, withChatPlace } from "@/lib/platform/outbound/chat-share";
import { servesSameWeights } from "./chat-models";
import type { LiveReply } from "./live-reply";
import { PROBLEMS } from "./problems";

export interface Assignment {
  actor: Actor;
  reply: LiveReply;
  model: Model;
  messages: ChatMessage[];
  settings: ChatSettings;
  datasetId: string | null;
  onPiece(first: boolean): void;
}

type Served = Parameters<typeof streamReply>[0];

/** Read just before sending, since both the marking and the clearance can change while a reply waits. */
async function clearToSend({ actor, model, datasetId }: Assignment, { endpoint, servedName }: Served) {
  const [dataset] = datasetId ? await db().select().from(datasets).where(eq(datasets.id, datasetId)) : [];
  if (!dataset) return "public";
  if (dataset.closeHold) await requireClearance([model], []);
  const server = model.hosting === "built-in" ? "built-in runner" : endpoint.url;
  await recordExposure(actor, dataset, "send", { server, model: servedName, through: "chat" });
  return dataset.closeHold ? "close-hold" : "public";
}

function ask(assignment: Assignment, served: Served): Promise<void> {
  const { reply, messages, settings, onPiece } = assignment;
  const { endpoint, profile } = served;
  const { signal } = reply.stopper;
  const plain = profile.completion && (settings.plain || !profile.chat);
  const stop = plain ? TRANSCRIPT_STOPS : [];
  reply.form = { startsInReasoning: !plain && profile.templateOpensReasoning === true, stops: stop };
  return withChatPlace({ url: endpoint.url, slots: profile.slots }, signal, async (onFirstToken) => {
    const sensitivity = await clearToSend(assignment, served);
    const prompt = plain ? transcriptOf(messages) : messages;
    reply.asked();
    // With a listener, a busy server is waited for.
    const options = { sensitivity, signal, onOverload() {} } as const;
    for await (const piece of streamReply(served, prompt, { ...settings, stop }, options)) {
      const first = reply.add(piece);
      if (first) onFirstToken();
      onPiece(first);
    }
  });
}

async function askBuiltIn(assignment: Assignment): Promise<void> {
  const { model, reply } = assignment;
  const watcher = { signal: reply.stopper.signal };
  const profile = model.profile ?? (await refreshProfile(model, watcher));
  const { replicas, release } = await openReplicas(model, watcher);
  try {
    for (const replica of replicas) await ask(assignment, { ...replica, profile });
  } finally {
    release();
  }
}

/** Takes the least busy replica, and the next if that one is away. */
async function askServed(assignment: Assignment, replicas: Replica[]): Promise<void> {
  const cost = ({ problem, server }: Replica) => (problem ? 1e6 : 0) + chatLoad(server.url);
  const [replica, ...others] = replicas
    .filter(({ displaced }) => !displaced)
    .sort((a, b) => cost(a) - cost(b));
  if (!replica) throw new Refusal("unavailable", PROBLEMS.unserved);
  try {
    await ask(assignment, { ...replica, endpoint: endpointOf(replica.server) });
  } catch (error) {
    const away =
      error instanceof ModelFailure && error.kind === "unreachable" && assignment.reply.tokens === 0;
    if (away && others.length > 0) return askServed(assignment, others);
    throw error;
  }
  // Otherwise one model's reply, and any vote for it, could stand under another's name.
  if ((await servesSameWeights(replica)) === false) throw new Refusal("conflict", PROBLEMS.otherWeights);
}

/** Streams a reply to its end, and gives the reason if it was cut off. */
export async function writeReply(assignment: Assignment, replicas: Replica[]): Promise<string | null> {
  const { model, reply, settings } = assignment;
  await (model.hosting === "built-in" ? askBuiltIn(assignment) : askServed(assignment, replicas));
  if (!reply.cutOff) return null;
  return reply.counted && reply.tokens < settings.maxTokens ? PROBLEMS.contextFull : PROBLEMS.atLimit;
}
