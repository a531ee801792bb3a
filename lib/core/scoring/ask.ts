import { Refusal } from "@/lib/core/errors";
import type { PromptPrefix, Question } from "@/lib/core/harness/question";
import type { ModelClient, Prompt } from "@/lib/core/inference/model";
import { createGenerator, createTaskGenerator, EXPLAINING_ROOM, isTooLong } from "./ask-generation";
import { createLikelihoodAsker } from "./ask-likelihood";
import { judgePrompt } from "./judge";
import type { Method } from "./methods";
import { type Asking, type Prompts, promptsFor } from "./prompts";
import type { GeneratedReply, Reply } from "./reply";
import { TOP_COUNT } from "./top-five";

export interface AskerSettings extends Asking {
  client: ModelClient;
  judge?: ModelClient;
}

function createSender(settings: AskerSettings): (question: Question, prompts: Prompts) => Promise<Reply> {
  const { rules, method, client } = settings;
  if (method === "top5")
    return async (_, { prompt }) => ({ method, top: await client.topTokens(prompt, TOP_COUNT) });
  if (method === "loglikelihood") {
    const ask = createLikelihoodAsker(rules, client);
    return (question, { continuations }) => ask(question, continuations ?? []);
  }
  const generate = createTaskGenerator(settings, client);
  const repeats = rules.outputType === "generate_until" ? rules.repeats : 1;
  return async (_, { prompt }) => {
    const generations = [];
    while (generations.length < repeats) generations.push(await generate(prompt));
    return { method, generations };
  };
}

function createJudging({ rules, judge }: AskerSettings) {
  const metric = rules.metrics.find(({ name }) => name === "judge");
  if (!metric) return null;
  if (!judge)
    throw new Refusal("invalid", "This task is graded by a judge model. Choose one for the evaluation.");
  const generate = createGenerator(judge, { maxTokens: 256, temperature: 0, stop: [] }, EXPLAINING_ROOM);
  return async (question: Question, reply: GeneratedReply): Promise<GeneratedReply> => {
    const candidate = reply.generations[0]?.text ?? "";
    if (candidate.trim() === "") return reply;
    return {
      ...reply,
      verdict: (await generate(judgePrompt(question, candidate, metric.options.rubric))).text,
    };
  };
}

/** Asks one question. A prompt that does not fit loses its examples one by one; any other failure is thrown. */
export function createAsker(settings: AskerSettings) {
  const send = createSender(settings);
  const addVerdict = createJudging(settings);

  async function askWithinContext(prefix: PromptPrefix, question: Question) {
    for (let shotsUsed = prefix.examples.length; ; shotsUsed--) {
      try {
        return { reply: await send(question, promptsFor(settings, prefix, question, shotsUsed)), shotsUsed };
      } catch (error) {
        if (shotsUsed === 0 || !isTooLong(error)) throw error;
      }
    }
  }

  return async (prefix: PromptPrefix, question: Question): Promise<{ reply: Reply; shotsUsed: number }> => {
    const { reply, shotsUsed } = await askWithinContext(prefix, question);
    return {
      reply: addVerdict && reply.method === "generate" ? await addVerdict(question, reply) : reply,
      shotsUsed,
    };
  };
}

const KNOWN_GOOD = "Which is a colour?\nA. Red\nB. Seven\nAnswer:";

/** A tiny request of the run's own kind. If this fails too, the fault is the server's and not a question's. */
export async function askKnownGood(client: ModelClient, method: Method, chat: boolean): Promise<void> {
  const prompt: Prompt = chat ? [{ role: "user", content: KNOWN_GOOD }] : KNOWN_GOOD;
  if (method === "top5") await client.topTokens(prompt, TOP_COUNT);
  else if (method === "loglikelihood") await client.scoreContinuation(prompt, chat ? "A" : " A");
  else await client.generate(prompt, { maxTokens: 16, temperature: 0, stop: [] });
}
