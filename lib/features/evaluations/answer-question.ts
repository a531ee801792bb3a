import type { BuiltQuestion } from "@/lib/core/harness/question-builder";
import { ModelFailure } from "@/lib/core/inference/failure";
import type { ModelClient } from "@/lib/core/inference/model";
import { createBlamer } from "@/lib/core/inference/outage";
import { askKnownGood, createAsker } from "@/lib/core/scoring/ask";
import { createScorer } from "@/lib/core/scoring/score";
import type { Answer } from "./answer-writer";
import type { FoundRun } from "./runs";

export class JudgeOutage extends ModelFailure {}

function blameJudge(error: unknown): never {
  throw error instanceof ModelFailure ? new JudgeOutage(error.kind, error.message) : error;
}

/**
 * Gives a function that turns a question into its answer on one replica, or into the failure of a
 * known-good request if the fault is the server's and not the question's.
 */
export function createAnswerer({ run, task }: FoundRun, client: ModelClient, judge?: ModelClient) {
  const { scoring: rules, layout } = task.definition;
  const ask = createAsker({ rules, layout, method: run.method, chat: run.chat, client, judge });
  const score = createScorer(rules, run.method);

  const blame = createBlamer(async () => {
    await askKnownGood(client, run.method, run.chat);
    if (judge) await askKnownGood(judge, "generate", true).catch(blameJudge);
  });

  return async ({ prefix, question }: BuiltQuestion): Promise<Answer | ModelFailure> => {
    const asked = await blame(() => ask(prefix, question));
    if ("outage" in asked) return asked.outage;
    if ("failure" in asked) {
      const { kind, message: problem } = asked.failure;
      return { question, answer: null, metrics: {}, problem, state: kind === "too_long" ? kind : "error" };
    }
    const { reply, shotsUsed } = asked.reply;
    const shortenedTo = shotsUsed < prefix.examples.length ? shotsUsed : undefined;
    return { question, reply, shotsUsed: shortenedTo, ...score(question, reply) };
  };
}
