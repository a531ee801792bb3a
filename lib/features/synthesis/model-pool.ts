import type { Usage } from "@/db/schema/synthesis";
import { connectModel } from "@/lib/adapters/inference";
import { estimateTokens } from "@/lib/core/corpus/document";
import type { ModelFailure } from "@/lib/core/inference/failure";
import type { GenerationSettings, ModelClient, Prompt } from "@/lib/core/inference/model";
import { createBlamer } from "@/lib/core/inference/outage";
import type { ServerProfile } from "@/lib/core/inference/profile";
import { createGate, type Gate } from "@/lib/core/runs/gate";
import { askKnownGood } from "@/lib/core/scoring/ask";
import { createGenerator } from "@/lib/core/scoring/ask-generation";
import type { OpenReplica } from "@/lib/features/models";
import { serverConcurrency } from "@/lib/platform/outbound/server-concurrency";
import { describeTrouble } from "./model-trouble";

/** A long reply holds a slot for seconds, so a slow climb from few requests would waste minutes. */
const FIRST_GUESS = 32;

/** No replica of a model answers even a known-good request. */
export class Outage extends Error {}

/** A request that its server keeps failing, while it answers others. */
export class FailedRequest extends Error {}

export interface Served {
  name: string;
  profile: ServerProfile;
  replicas: OpenReplica[];
}

/** Connects models so that each request goes to the least busy replica, and models on one server share it. */
export function createModelPool(signal: AbortSignal, usage: Usage) {
  const gates = new Map<string, Gate>();

  function connect({ endpoint, servedName }: OpenReplica, profile: ServerProfile) {
    const load = { kind: "writing", fixed: profile.slots, firstGuess: FIRST_GUESS };
    const gate = gates.get(endpoint.url) ?? createGate(serverConcurrency(endpoint.url, load));
    gates.set(endpoint.url, gate);
    const onOverload = () => gate.concurrency.overloaded(performance.now());
    const options = { sensitivity: "public", signal, onOverload, bulk: true } as const;
    const client = connectModel(endpoint, servedName, profile, options);
    return { gate, client, blame: createBlamer(() => askKnownGood(client, "generate", profile.chat)) };
  }

  function writerFor(model: Served, settings: GenerationSettings) {
    const present = new Set(model.replicas.map((replica) => connect(replica, model.profile)));
    let outage: ModelFailure | undefined;

    const generate: ModelClient["generate"] = async (prompt, asked) => {
      for (;;) {
        const [replica] = [...present].sort((a, b) => a.gate.load - b.gate.load);
        if (!replica) throw new Outage(outage && describeTrouble(model, outage));
        const sent = await replica.gate.pass(() =>
          replica.blame(() => replica.client.generate(prompt, asked)),
        );
        if ("reply" in sent) {
          replica.gate.concurrency.completed(performance.now());
          return sent.reply;
        }
        if ("failure" in sent) {
          if (sent.failure.kind === "too_long") throw sent.failure;
          throw new FailedRequest(describeTrouble(model, sent.failure));
        }
        outage = sent.outage;
        present.delete(replica);
      }
    };

    const generateWithRoomToThink = createGenerator({ generate }, settings, 0);
    return async (text: string) => {
      // One user message, since several chat templates refuse a system message.
      const prompt: Prompt = model.profile.chat ? [{ role: "user", content: text }] : `${text}\n\n`;
      const reply = await generateWithRoomToThink(prompt);
      usage.calls++;
      usage.promptTokens += estimateTokens(text);
      usage.replyTokens += estimateTokens(reply.text + (reply.reasoning ?? ""));
      return reply;
    };
  }

  /** How many requests all its servers take at once, for now. */
  const capacity = () => [...gates.values()].reduce((total, gate) => total + gate.concurrency.limit, 0);
  return { writerFor, capacity };
}
