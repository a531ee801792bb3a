import type { Dialect, Target } from "./dialect";
import { textEchoScorer } from "./echo";
import { completeOpenAi, completeOpenAiList } from "./openai-routes";

/** OpenAI, Azure OpenAI, and any server that offers no more than their routes. */
export function openAiDialect(target: Target): Dialect {
  const scoreText = textEchoScorer(target);
  return {
    complete: (prompt, ask) => completeOpenAi(target, prompt, ask),
    completeList: (prompts, ask) => completeOpenAiList(target, prompts, ask),
    score: ({ context, continuation }) => scoreText(context, continuation),
  };
}
