import { type Engine, HttpError, type Routes } from "./model-server-engine";
import { idOf, pieceOf, START } from "./model-server-model";
import { nestedError, openAiRoutes, tokenIds, topAsked } from "./model-server-openai";

export function vllm(engine: Engine): Routes {
  const max_model_len = engine.contextLength;
  return {
    ...openAiRoutes(engine, {
      owner: "vllm",
      card: (name) => ({ root: `/weights/${name}-${engine.revision}`, parent: null, max_model_len }),
      echoes: true,
      prefill: "flag",
      reasoningField: "reasoning",
      readsTemplateArguments: true,
      error: nestedError,
      overflow: () => nestedError(400, `This model's maximum context length is ${max_model_len} tokens.`),
      check(body) {
        if (topAsked(body) > 20)
          throw nestedError(400, "Requested sample logprobs is greater than max allowed: 20");
        if (Array.isArray(body.stop) && body.stop.length > 4) throw nestedError(400, "Too many stop strings");
        if (body.continue_final_message && body.add_generation_prompt !== false) {
          throw nestedError(
            400,
            "Cannot set both `continue_final_message` and `add_generation_prompt` to True.",
          );
        }
      },
    }),
    "POST /tokenize": (body) => {
      const tokens = body.messages
        ? tokenIds(engine.template(body.messages, body.continue_final_message === true), true)
        : tokenIds(body.prompt, body.add_special_tokens ?? true);
      return { count: tokens.length, max_model_len, tokens };
    },
    "POST /detokenize": (body) => ({ prompt: body.tokens.map(pieceOf).join("") }),
  };
}

export function sglang(engine: Engine): Routes {
  const error = (code: number, message: string) =>
    new HttpError(code, { object: "error", message, type: "BadRequestError", code });
  const overflow = () =>
    error(400, `The input is longer than the model's context length (${engine.contextLength} tokens).`);
  return {
    ...openAiRoutes(engine, {
      owner: "sglang",
      card: (name) => ({ root: name, max_model_len: engine.contextLength }),
      ignoresModel: true,
      echoes: true,
      prefill: "flag",
      readsTemplateArguments: true,
      error,
      overflow,
      check(body) {
        if (body.max_tokens === 0) throw error(400, "max_tokens must be positive");
      },
    }),
    "GET /get_model_info": () => ({ model_path: `/weights/${engine.revision}`, is_generation: true }),
    "POST /tokenize": (body) => ({ tokens: tokenIds(body.prompt, body.add_special_tokens ?? true) }),
    "POST /generate": ({ input_ids, logprob_start_len, top_logprobs_num, lora_path }) => {
      if (input_ids.length >= engine.contextLength) throw overflow();
      const name = lora_path ? `${engine.models[0]}:${lora_path}` : engine.models[0]!;
      const scored = engine.model(name).scoreTokens(input_ids.map(pieceOf));
      const [first = { token: START }, ...rest] =
        engine.options.promptLogprobs === false ? [] : scored.slice(logprob_start_len);
      const triple = ({ token, logprob }: { token: string; logprob: number | null }) => [
        logprob,
        idOf(token),
        null,
      ];
      return {
        text: "",
        meta_info: {
          input_token_logprobs: [triple({ ...first, logprob: null }), ...rest.map(triple)],
          input_top_logprobs: [null, ...rest.map(({ top }) => top.slice(0, top_logprobs_num).map(triple))],
        },
      };
    },
  };
}
