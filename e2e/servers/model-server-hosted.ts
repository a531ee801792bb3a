import type { Engine, Routes } from "./model-server-engine";
import { nestedError, openAiRoutes, topAsked } from "./model-server-openai";

const KNOWN_FIELDS = new Set(
  "model messages max_tokens max_completion_tokens temperature top_p stop logprobs top_logprobs seed stream stream_options".split(
    " ",
  ),
);

/** Chat only, and strict about fields. A model named like "o3" refuses what OpenAI's reasoning models do. */
function hosted(engine: Engine, maxTop: number, ignoresModel: boolean): Routes {
  const refuse = (param: string, message: string) =>
    nestedError(400, message, { param, code: "unsupported_parameter" });
  return openAiRoutes(engine, {
    owner: "system",
    ignoresModel,
    error: nestedError,
    overflow: () =>
      nestedError(400, `This model's maximum context length is ${engine.contextLength} tokens.`, {
        code: "context_length_exceeded",
      }),
    check(body) {
      if (body.prompt !== undefined)
        throw nestedError(404, "This is a chat model and not supported in the v1/completions endpoint.");
      const unknown = Object.keys(body).find((field) => !KNOWN_FIELDS.has(field));
      if (unknown) throw refuse(unknown, `Unrecognized request argument supplied: ${unknown}`);
      if (topAsked(body) > maxTop) throw refuse("top_logprobs", `'top_logprobs' must be at most ${maxTop}.`);
      if (body.stop?.length > 4) throw refuse("stop", "'stop': array too long.");
      const refused = ["max_tokens", "temperature", "logprobs", "stop"].find((field) => field in body);
      if (/^o\d/.test(body.model) && refused) throw refuse(refused, `Unsupported parameter: '${refused}'.`);
    },
  });
}

export const openAi = (engine: Engine) => hosted(engine, 20, false);

export function azure(engine: Engine): Routes {
  const routes = hosted(engine, 5, true);
  const deployment = `POST /openai/deployments/${engine.models[0]}`;
  return {
    [`${deployment}/chat/completions`]: routes["POST /v1/chat/completions"]!,
    [`${deployment}/completions`]: routes["POST /v1/completions"]!,
  };
}

/** OpenAI's routes and nothing else, from a server that ignores what it does not know. */
export function generic(engine: Engine): Routes {
  return openAiRoutes(engine, {
    owner: "someone",
    ignoresModel: true,
    echoes: true,
    error: nestedError,
    overflow: () => nestedError(500, "Requested tokens exceed context window"),
  });
}

/** Gives every prompt the same reply, with as few fields as a client could accept. */
export function canned(): Routes {
  const top = { " A": -0.5, " B": -1.5, " C": -2.5, " D": -3.5, " E": -4.5 };
  const top_logprobs = Object.entries(top).map(([token, logprob]) => ({ token, logprob }));
  return {
    "POST /v1/completions": () => ({
      choices: [{ text: " A", logprobs: { tokens: [" A"], token_logprobs: [-0.5], top_logprobs: [top] } }],
    }),
    "POST /v1/chat/completions": () => ({
      choices: [
        { message: { content: " A" }, logprobs: { content: [{ ...top_logprobs[0], top_logprobs }] } },
      ],
    }),
  };
}
