import type { PromptLayout, ScoringRules } from "@/lib/core/harness/definition";
import { renderChoices, renderPrompt } from "@/lib/core/harness/prompt";
import type { PromptPrefix, Question } from "@/lib/core/harness/question";
import type { Prompt } from "@/lib/core/inference/model";
import { hasOwnLabels, listChoices } from "./listing";
import type { Method } from "./methods";

export interface Asking {
  rules: ScoringRules;
  layout: PromptLayout;
  method: Method;
  chat: boolean;
}

export interface Continuation {
  context: Prompt;
  continuation: string;
}

export interface Prompts {
  prompt: Prompt;
  /** What log-likelihood scores, in the choices' order. Each context is `prompt`, unless the choices are contexts. */
  continuations?: Continuation[];
}

const ANSWER_CUE = /\n+(?:Answer|A):\s*$/;

/** A multiple-choice question, worded so that the reply names a label. */
function askForLabel(question: Question, chat: boolean): Question {
  const listed = listChoices(question);
  const labels = listed.map(({ label }) => label).join(", ");
  const request = `End your reply with the line "Answer: X", where X is one of: ${labels}.`;
  if (hasOwnLabels(question)) {
    return chat ? { ...question, text: `${question.text.replace(ANSWER_CUE, "")}\n\n${request}` } : question;
  }
  const stem =
    question.sharedContinuation === undefined
      ? question.text.replace(ANSWER_CUE, "")
      : "Which makes the most sense?";
  const list = listed.map(({ label, text }) => `${label}. ${text}`).join("\n");
  const ending = chat ? `\nChoose the option that fits best. ${request}` : "Answer:";
  return { ...question, text: `${stem}\n${list}\n${ending}`, sharedContinuation: undefined };
}

/** Exactly what is sent for a question, with all its examples or only `shots` of them. */
export function promptsFor(
  { rules, layout, method, chat }: Asking,
  prefix: PromptPrefix,
  question: Question,
  shots?: number,
): Prompts {
  const mode = { chat, shots };
  if (method === "loglikelihood") {
    const scored = rules.outputType === "multiple_choice" ? question : { ...question, choices: null };
    const continuations = renderChoices(layout, prefix, scored, mode);
    return { prompt: continuations[0]?.context ?? "", continuations };
  }
  const wantsLabel = method === "generate" && rules.outputType === "multiple_choice";
  return { prompt: renderPrompt(layout, prefix, wantsLabel ? askForLabel(question, chat) : question, mode) };
}
