import type { Usage } from "@/db/schema/synthesis";
import { connectModel } from "@/lib/adapters/inference";
import { estimateTokens } from "@/lib/core/corpus/document";
import type { ModelFailure } from "@/lib/core/inference/failure";
import type { GenerationSettings, ModelClient, Prompt } from "@/lib/core/inference/model";
import { createBlamer } from "@/lib/core/inference/outage";
import type { ServerProfile } from "@/lib/core/inference/profile";
import { createStallWatch, STILL_WAITING, type StallWatch } from "@/lib/core/inference/stall-watch";
import { createGate, type Gate } from "@/lib/core/runs/gate";
import { askKnownGood } from "@/lib/core/scoring/ask";
import { createGenerator } from "@/lib/core/scoring/ask-generation";
import type { OpenReplica } from "@/lib/features/models";
import type { StepContext } from "@/lib/platform/jobs/job-kind";
import type { Sensitivity } from "@/lib/platform/outbound";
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
  /** Made before each request, since a clearance may be withdrawn at any time. */
  checkClearance(): Promise<void>;
}

/** Connects models so that each request goes to the least busy replica, and models on one server share it. */
export function createModelPool(context: StepContext, usage: Usage, sensitivity: Sensitivity) {
  const gates = new Map<string, Gate>();
  const watches: StallWatch[] = [];
  let whole = true;
  let waiting = false;

  function watchForStalls({ name }: Served): StallWatch {
    function onWaiting() {
      waiting = true;
      context.pause(`The server of ${name} does not answer. ${STILL_WAITING}`).catch(() => {});
    }
    const hasRelief = () => context.part?.isOutdated() ?? false;
    const stalls = createStallWatch({ signal: context.signal, hasRelief, onWaiting });
    watches.push(stalls);
    return stalls;
  }

  function connect({ endpoint, servedName }: OpenReplica, profile: ServerProfile, stalls: StallWatch) {
    const load = { kind: "writing", fixed: profile.slots, firstGuess: FIRST_GUESS };
    const gate = gates.get(endpoint.url) ?? createGate(serverConcurrency(endpoint.url, load));
    gates.set(endpoint.url, gate);
    const onOverload = () => gate.concurrency.overloaded(performance.now());
    const check = () => askKnownGood(client, "generate", profile.chat);
    const watched = stalls.watch(check);
    const options = { sensitivity, onOverload, bulk: true, ...watched.options } as const;
    const client: ModelClient = connectModel(endpoint, servedName, profile, options);
    return { gate, client, watched, blame: createBlamer(check) };
  }

  function writerFor(model: Served, settings: GenerationSettings) {
    const stalls = watchForStalls(model);
    const present = new Set(model.replicas.map((replica) => connect(replica, model.profile, stalls)));
    let outage: ModelFailure | undefined;

    const generate: ModelClient["generate"] = async (prompt, asked) => {
      for (;;) {
        const [replica] = [...present].sort((a, b) => a.gate.load - b.gate.load);
        if (!replica) throw new Outage(outage && describeTrouble(model, outage));
        const sent = await replica.gate.pass(async () => {
          await model.checkClearance();
          return replica.blame(() => replica.client.generate(prompt, asked));
        });
        if ("reply" in sent) {
          replica.gate.concurrency.completed(performance.now());
          replica.watched.answered();
          if (waiting) {
            waiting = false;
            await context.unpause();
          }
          return sent.reply;
        }
        if ("failure" in sent) {
          if (sent.failure.kind === "too_long") throw sent.failure;
          throw new FailedRequest(describeTrouble(model, sent.failure));
        }
        outage = sent.outage;
        whole = false;
        replica.watched.markAway();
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
  function close() {
    for (const stalls of watches) stalls.close();
  }
  return { writerFor, capacity, isWhole: () => whole, close };
}
