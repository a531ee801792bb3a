import type { ChatMessage, Prompt } from "@/lib/core/inference/model";
import { isSpace } from "@/lib/core/python/whitespace";
import type { PromptLayout } from "./definition";
import type { Example, PromptPrefix, Question } from "./question";
import { renderPassages } from "./retrieval";

export interface PromptOptions {
  chat: boolean;
  /** Keep only the first so many examples. */
  shots?: number;
}

/** The exact prompt of a question, laid out as lm-evaluation-harness does. */
export function renderPrompt(
  layout: PromptLayout,
  prefix: PromptPrefix,
  question: Question,
  options: PromptOptions,
): Prompt {
  const examples = prefix.examples.slice(0, options.shots);
  const { replyPrefix = "" } = question;
  const text = renderPassages(question.retrieved) + question.text;
  if (options.chat) return chatMessages(prefix.preamble, examples, text, replyPrefix);
  return (
    prefix.preamble + renderExamples(layout, examples) + softJoin(text, layout.targetDelimiter, replyPrefix)
  );
}

export function renderExamples(layout: PromptLayout, examples: Example[]): string {
  return examples.reduce((text, example) => text + exampleText(layout, example), "");
}

/** What to score by log-likelihood: one entry for each choice, or the bare target if there are none. */
export function renderChoices(
  layout: PromptLayout,
  prefix: PromptPrefix,
  question: Question,
  options: PromptOptions,
): { context: Prompt; continuation: string }[] {
  const { choices, replyPrefix, sharedContinuation } = question;
  const opensReply = options.chat && (!replyPrefix || isSpace(replyPrefix.at(-1)));
  const delimiter = opensReply ? "" : layout.targetDelimiter;
  if (choices && sharedContinuation !== undefined) {
    return choices.map((text) => ({
      context: renderPrompt({ ...layout, targetDelimiter: "" }, prefix, { ...question, text }, options),
      continuation: delimiter + sharedContinuation,
    }));
  }
  const context = renderPrompt(layout, prefix, question, options);
  const continuations = choices?.map((choice) => delimiter + choice) ?? question.targets.slice(0, 1);
  return continuations.map((continuation) => ({ context, continuation }));
}

function exampleText(layout: PromptLayout, example: Example): string {
  const { text, replyPrefix, answer } = example;
  const delimiter = layout.exampleTargetDelimiter;
  const end = answer ? layout.exampleDelimiter : "";
  if (replyPrefix) return softJoin(text, delimiter, replyOf(example)) + end;
  return answer ? text + delimiter + answer + end : text;
}

function chatMessages(preamble: string, examples: Example[], text: string, replyPrefix: string) {
  const messages: ChatMessage[] = preamble ? [{ role: "system", content: preamble }] : [];
  for (const turn of [...examples, { text, replyPrefix, answer: "" }]) {
    messages.push({ role: "user", content: turn.text });
    const reply = replyOf(turn);
    if (reply) messages.push({ role: "assistant", content: reply });
  }
  return messages;
}

function replyOf({ replyPrefix = "", answer }: Example): string {
  return softJoin(replyPrefix, " ", answer);
}

/** The delimiter goes in only between two texts that have no whitespace where they meet. */
function softJoin(left: string, delimiter: string, right: string): string {
  const needed = left && right && !isSpace(left.at(-1)) && !isSpace(right[0]);
  return needed ? left + delimiter + right : left + right;
}
