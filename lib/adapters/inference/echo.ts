import type { ContinuationScore } from "@/lib/core/inference/model";
import {
  allGreedy,
  checkSplit,
  missingLogprobs,
  rememberRecent,
  type SplitTokens,
  sumLogprobs,
} from "./continuation";
import type { Target } from "./dialect";
import { legacyCandidates } from "./logprobs";
import { textReply } from "./openai-routes";

async function echo({ connection, model }: Target, prompt: string | number[]) {
  const body = { model, prompt, echo: true, logprobs: 1, max_tokens: 1, temperature: 0 };
  const { choices, usage } = await connection.post("/v1/completions", body, textReply);
  const { logprobs } = choices[0];
  if (!logprobs?.token_logprobs) throw missingLogprobs();
  const generated = usage?.completion_tokens === 0 ? 0 : 1;
  const own = logprobs.token_logprobs.slice(0, logprobs.token_logprobs.length - generated);
  return {
    length: own.length,
    counted: usage?.prompt_tokens,
    spelling: () => logprobs.tokens?.slice(0, own.length).join("") ?? "",
    scoreFrom(from: number): ContinuationScore {
      const scored = own.slice(from);
      const rivals = scored.map((_, place) =>
        legacyCandidates(logprobs, from + place).map(({ logprob }) => logprob),
      );
      return sumLogprobs(scored, scored.length, allGreedy(scored, rivals));
    },
  };
}

export async function scoreByTokenEcho(
  target: Target,
  { tokens, from }: SplitTokens,
): Promise<ContinuationScore> {
  const echoed = await echo(target, tokens);
  if (echoed.length !== tokens.length) throw missingLogprobs();
  return echoed.scoreFrom(from);
}

/** For a server without a tokenizer route: an echo of the context alone tells where it ends. */
export function textEchoScorer(target: Target) {
  const echoText = async (text: string) => {
    const echoed = await echo(target, text);
    // Tokens may spell spaces and split characters in their own way, and then only the count can vouch.
    const covered = echoed.length === echoed.counted || plain(echoed.spelling()).endsWith(plain(text));
    if (!covered || echoed.length === 0) throw missingLogprobs();
    return echoed;
  };
  const contextLength = rememberRecent(async (context) => (context ? (await echoText(context)).length : 0));

  return async (context: string, continuation: string): Promise<ContinuationScore> => {
    const from = await contextLength(context);
    const joined = await echoText(context + continuation);
    checkSplit(from, joined.length);
    return joined.scoreFrom(from);
  };
}

function plain(text: string): string {
  return text.replace(/[^!-~]/g, "");
}
