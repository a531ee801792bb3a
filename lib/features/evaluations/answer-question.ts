import { ModelFailure } from "@/lib/core/inference/failure";
import type { ModelClient } from "@/lib/core/inference/model";
import { askKnownGood, createAsker } from "@/lib/core/scoring/ask";
import { createScorer } from "@/lib/core/scoring/score";
import type { BuiltQuestion } from "@/lib/features/tasks";
import type { Answer } from "./answer-writer";
import type { FoundRun } from "./runs";

const failureOf = (error: unknown): ModelFailure => {
  if (error instanceof ModelFailure) return error;
  throw error;
};

/**
 * Gives a function that turns a question into its answer on one replica, or into the failure of a
 * known-good request if the fault is the server's and not the question's.
 */
export function createAnswerer({ run, task }: FoundRun, client: ModelClient, judge?: ModelClient) {
  const { scoring: rules, layout } = task.definition;
  const ask = createAsker({ rules, layout, method: run.method, chat: run.chat, client, judge });
  const score = createScorer(rules, run.method);

  let checking: Promise<ModelFailure | undefined> | undefined;
  function checkServer() {
    checking ??= askKnownGood(client, run.method, run.chat)
      .then(() => judge && askKnownGood(judge, "generate", true))
      .then(() => undefined, failureOf)
      .finally(() => {
        checking = undefined;
      });
    return checking;
  }

  return async ({ prefix, question }: BuiltQuestion): Promise<Answer | ModelFailure> => {
    for (let mayBeOutage = true; ; mayBeOutage = false) {
      const asked = await ask(prefix, question).catch(failureOf);
      if (!(asked instanceof ModelFailure)) {
        const shotsUsed = asked.shotsUsed < prefix.examples.length ? asked.shotsUsed : undefined;
        return { question, reply: asked.reply, shotsUsed, ...score(question, asked.reply) };
      }
      const unanswered = { question, answer: null, metrics: {}, problem: asked.message };
      if (asked.kind === "too_long") return { ...unanswered, state: "too_long" };
      const outage = await checkServer();
      if (outage) return outage;
      // The server may have come back between the question's attempts and the check, so it gets a second round.
      if (!mayBeOutage || asked.kind === "rejected") return { ...unanswered, state: "error" };
    }
  };
}
