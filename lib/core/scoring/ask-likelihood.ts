import type { ScoringRules } from "@/lib/core/harness/definition";
import type { Question } from "@/lib/core/harness/question";
import { ModelFailure } from "@/lib/core/inference/failure";
import type { ModelClient } from "@/lib/core/inference/model";
import { rstrip } from "@/lib/core/python/whitespace";
import { addsOneToken, surelyOneToken } from "./labels";
import { settleFromTop } from "./likelihood";
import { WHOLE_DISTRIBUTION_METRICS } from "./metrics";
import type { Continuation } from "./prompts";
import type { LikelihoodReply } from "./reply";
import { TOP_COUNT } from "./top-five";

const MOST_REMEMBERED_SPELLINGS = 10_000;

/** Stands for "impossible", which JSON cannot store as minus infinity. */
const LEAST_LOGPROB = -1e9;

export function createLikelihoodAsker(rules: ScoringRules, client: ModelClient) {
  const oneToken = new Map<string, boolean>();
  let mayUseTop =
    rules.outputType === "multiple_choice" &&
    !rules.metrics.some(({ name }) => WHOLE_DISTRIBUTION_METRICS.includes(name));

  async function isOneToken(spelling: string): Promise<boolean> {
    const known = oneToken.get(spelling);
    if (known !== undefined) return known;
    const context = spelling.startsWith(" ") ? "Answer:" : "Answer:\n";
    const single = (await addsOneToken(client, context, spelling)) ?? surelyOneToken(spelling);
    if (oneToken.size < MOST_REMEMBERED_SPELLINGS) oneToken.set(spelling, single);
    return single;
  }

  /** One request for all the choices, where each is one token after the same context. */
  async function askOnce(question: Question, requests: Continuation[]): Promise<LikelihoodReply | null> {
    const context = requests[0]?.context;
    if (!mayUseTop || !context || !question.choices || question.sharedContinuation !== undefined) return null;
    // Trailing whitespace belongs to the continuation's first token.
    const prompt = typeof context === "string" ? rstrip(context) : context;
    const moved = typeof context === "string" ? context.slice(prompt.length) : "";
    const spellings = requests.map(({ continuation }) => moved + continuation);
    if (!spellings.every((spelling) => /^ ?[\p{L}\p{N}]{1,20}$/u.test(spelling))) return null;
    for (const spelling of spellings) if (!(await isOneToken(spelling))) return null;

    try {
      const top = await client.topTokens(prompt, TOP_COUNT);
      const choices = settleFromTop(question.choices, spellings, top);
      return choices && { method: "loglikelihood", choices, top };
    } catch (error) {
      // A server can score given text and still be unable to list candidates.
      if (!(error instanceof ModelFailure) || !["rejected", "faulty"].includes(error.kind)) throw error;
      if (error.kind === "rejected") mayUseTop = false;
      return null;
    }
  }

  return async (question: Question, requests: Continuation[]): Promise<LikelihoodReply> => {
    const settled = await askOnce(question, requests);
    if (settled) return settled;
    const choices: LikelihoodReply["choices"] = [];
    // In turn, so that the server computes the shared context once.
    for (const { context, continuation } of requests) {
      const { logprob, greedy } = await client.scoreContinuation(context, continuation);
      choices.push({ logprob: Math.max(logprob, LEAST_LOGPROB), greedy });
    }
    return { method: "loglikelihood", choices };
  };
}
