import { randomUUID } from "node:crypto";
import { runInNewContext } from "node:vm";
import { Template } from "@huggingface/jinja";
import type { LlamaModel } from "node-llama-cpp";
import { messageOf } from "@/lib/core/errors";
import { RequestError } from "./request-error";
import type { Conversation } from "./requests";

const RENDER_LIMIT_MS = 2000;

const parsed = new WeakMap<LlamaModel, Template>();

export function chatTemplateOf(model: LlamaModel): string | undefined {
  return model.fileInfo.metadata.tokenizer.chat_template;
}

/** The prompt for a conversation. A final assistant message is left open, for the model to continue. */
export function applyTemplate(model: LlamaModel, conversation: Conversation): string {
  const { messages, chat_template_kwargs } = conversation;
  const last = messages.at(-1);
  if (last?.role !== "assistant")
    return render(model, { ...chat_template_kwargs, messages, add_generation_prompt: true });
  // A marker finds the place even in templates that trim or rewrite the message.
  const marker = randomUUID();
  const marked = messages.with(-1, { ...last, content: marker });
  const text = render(model, { ...chat_template_kwargs, messages: marked, add_generation_prompt: false });
  if (!text.includes(marker)) throw new RequestError("This model's chat template cannot continue a reply.");
  return text.slice(0, text.indexOf(marker)) + last.content;
}

function render(model: LlamaModel, variables: Record<string, unknown>): string {
  const source = chatTemplateOf(model);
  if (!source) {
    throw new RequestError(
      "This model has no chat template. Use plain completion, or an instruction-tuned model.",
    );
  }
  try {
    const template = parsed.get(model) ?? new Template(source);
    parsed.set(model, template);
    const context = {
      ...variables,
      bos_token: model.tokens.bosString ?? "",
      eos_token: model.tokens.eosString ?? "",
    };
    // The template comes with the model; the timeout ends one that loops.
    return runInNewContext(
      "render()",
      { render: () => template.render(context) },
      { timeout: RENDER_LIMIT_MS },
    );
  } catch (error) {
    throw new RequestError(`The model's chat template failed: ${messageOf(error)}`);
  }
}
