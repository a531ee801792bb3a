import type { ScoringRules } from "@/lib/core/harness/definition";
import type { Question } from "@/lib/core/harness/question";
import type { Method } from "./methods";
import { planMetrics } from "./metrics";
import type { Reply } from "./reply";
import { scoreChoice, scoreTarget } from "./score-choice";
import { createTextScorer } from "./score-text";
import { type Score, unscorable } from "./summary";

/** Scores replies. It asks no model, so a stored reply can be scored again against a repaired question. */
export function createScorer(
  rules: ScoringRules,
  method: Method,
): (question: Question, reply: Reply) => Score {
  const plan = planMetrics(rules, method);
  const scoreText = rules.outputType === "generate_until" ? createTextScorer(rules, plan) : null;
  return (question, reply) => {
    if (reply.method === method) {
      if (rules.outputType === "multiple_choice") return scoreChoice(plan, question, reply);
      if (scoreText && reply.method === "generate") return scoreText(question, reply);
      if (!scoreText && reply.method === "loglikelihood") return scoreTarget(plan, reply);
    }
    return unscorable("The reply was made by a method that cannot score this run.");
  };
}
