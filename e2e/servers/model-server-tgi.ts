import type { TopToken } from "@/lib/core/inference/model";
import { type Engine, HttpError, type Routes, textOf } from "./model-server-engine";
import { idOf, pieces, START } from "./model-server-model";
import { openAiRoutes, topAsked } from "./model-server-openai";

export function tgi(engine: Engine): Routes {
  const error = (status: number, text: string) =>
    new HttpError(status, { error: text, error_type: "validation" });
  const overflow = () =>
    error(422, `Input validation error: \`inputs\` must have less than ${engine.contextLength} tokens.`);
  const check = (fields: any, top: number) => {
    if (top > 5) throw error(422, "Input validation error: `top_n_tokens` must be >= 0 and <= 5.");
    if (fields.top_p === 1) throw error(422, "Input validation error: `top_p` must be > 0.0 and < 1.0");
    if (fields.stop?.length > 4)
      throw error(422, "Input validation error: `stop` supports up to 4 stop sequences.");
  };
  const routes = openAiRoutes(engine, {
    owner: engine.models[0]!,
    ignoresModel: true,
    keepsStop: true,
    prefill: "always",
    error,
    overflow,
    check: (body) => check(body, topAsked(body)),
  });
  const token = ({ token: text, logprob }: TopToken) => ({
    id: idOf(text),
    text,
    logprob,
    special: text === START,
  });

  return {
    ...routes,
    "POST /v1/completions": (body) => routes["POST /v1/completions"]!({ ...body, logprobs: undefined }),
    "GET /info": () => ({
      model_id: engine.models[0],
      model_sha: `sha${engine.revision}`,
      max_total_tokens: engine.contextLength,
    }),
    "POST /chat_tokenize": (body) => ({ templated_text: START + engine.template(body.messages) }),

    "POST /tokenize": ({ inputs }) => {
      if (!inputs) throw error(422, "Input validation error: `inputs` cannot be empty");
      let stop = 0;
      const own = pieces(inputs).map((text) => {
        const start = stop;
        stop += [...text].length;
        return { id: idOf(text), text, start, stop };
      });
      return [{ id: idOf(START), text: "", start: 0, stop: 0 }, ...own];
    },

    "POST /generate": ({ inputs, parameters }) => {
      const { max_new_tokens: maxTokens, top_n_tokens: count = 0, stop } = parameters;
      check(parameters, count);
      if (parameters.temperature === 0)
        throw error(422, "Input validation error: `temperature` must be strictly positive");
      if (engine.overflows(inputs, maxTokens)) throw overflow();
      const { text, finish, top } = engine.run("", textOf(inputs), { maxTokens, stop, keepStop: true });
      const wantsPrefill = parameters.decoder_input_details && engine.options.promptLogprobs !== false;
      const prefill = engine.model("").scoreTokens(wantsPrefill ? [START, ...pieces(inputs)] : []);
      const details = {
        finish_reason: finish === "length" ? "length" : "eos_token",
        prefill: prefill.map((one, place) => ({ ...token(one), logprob: place === 0 ? null : one.logprob })),
        tokens: [token(top[0]!)],
        top_tokens:
          count > 0 && engine.options.logprobs !== false ? [top.slice(0, count).map(token)] : undefined,
      };
      return { generated_text: text, details };
    },
  };
}
