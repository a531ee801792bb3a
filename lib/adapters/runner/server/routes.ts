import { applyTemplate, chatTemplateOf } from "./chat-template";
import { completeChat, completeText, type ServedModel } from "./completions";
import type { Routes } from "./http-server";
import { conversation, parseRequest, scoreRequest, tokenizeRequest } from "./requests";
import { promptTokens, tokenize } from "./token-text";

/** The part of llama.cpp's server that MilBench uses, and `/score`. */
export function routesFor(served: ServedModel, digest: string): Routes {
  const { engine, name } = served;
  const { model } = engine;
  return {
    "GET /v1/models": () => ({
      object: "list",
      data: [
        { id: name, object: "model", owned_by: "milbench", meta: { n_ctx_train: model.trainContextSize } },
      ],
    }),
    "GET /props": () => ({
      total_slots: 1,
      default_generation_settings: { n_ctx: engine.contextLength },
      // Not the real path: this is the same on every machine, and changes with the weights.
      model_path: `${name}.sha256-${digest}.gguf`,
      build_info: model.llama.llamaCppRelease.release,
      chat_template: chatTemplateOf(model) ?? "",
    }),
    "POST /v1/completions": (exchange) => completeText(served, exchange),
    "POST /v1/chat/completions": (exchange) => completeChat(served, exchange),
    "POST /apply-template": ({ body }) => ({
      prompt: applyTemplate(model, parseRequest(conversation, body)),
    }),
    "POST /tokenize": ({ body }) => {
      const { content, add_special } = parseRequest(tokenizeRequest, body);
      return { tokens: tokenize(model, content, add_special) };
    },
    "POST /score": ({ body, signal }) => {
      const { prompt, from } = parseRequest(scoreRequest, body);
      const tokens = promptTokens(model, prompt);
      engine.requireRoom(tokens);
      return engine.inTurn(() => engine.score(tokens, from, signal));
    },
  };
}
