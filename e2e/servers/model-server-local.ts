import { type Engine, HttpError, promptsOf, type Routes, textOf } from "./model-server-engine";
import { knownPieces, logprobAmong, pieceOf, pieces } from "./model-server-model";
import { listed, nestedError, openAiRoutes, tokenIds } from "./model-server-openai";

const isPartial = (token: string) => token.includes("\uFFFD");

export function llamaCpp(engine: Engine, owner = "llamacpp"): Routes {
  const overflow = () =>
    nestedError(400, "request exceeds the available context size", {
      type: "exceed_context_size_error",
      n_ctx: engine.contextLength,
    });
  const routes = openAiRoutes(engine, {
    owner,
    card: () => ({ meta: { n_ctx_train: 131_072, n_params: 135_000_000 } }),
    ignoresModel: true,
    prefill: "always",
    readsTemplateArguments: true,
    error: nestedError,
    overflow,
  });

  /** Shape C on this route too. A bias picks the token but leaves the logprobs alone. */
  function firstPosition(body: any, prompt: string) {
    const top = engine.model(body.model).next(prompt);
    const [bias] = body.logit_bias?.[0] ?? [];
    const token = bias === undefined ? top[0]!.token : typeof bias === "string" ? bias : pieceOf(bias);
    if (token === "\uFFFD") throw nestedError(500, `Failed to parse input at pos 0: ${token}`);
    if (!body.logprobs || isPartial(token) || engine.options.logprobs === false) return null;
    const rest =
      body.logprobs > top.length
        ? knownPieces().filter((piece) => top.every((one) => one.token !== piece))
        : [];
    const all = [...top, ...rest.map((piece) => ({ token: piece, logprob: logprobAmong(top, piece) }))];
    return { content: [listed({ token, logprob: logprobAmong(top, token) }, all.slice(0, body.logprobs))] };
  }

  return {
    ...routes,
    "POST /v1/completions": (body) => {
      const reply: any = routes["POST /v1/completions"]!({ ...body, logprobs: undefined });
      promptsOf(body.prompt).forEach((prompt, index) => {
        reply.choices[index].logprobs = firstPosition(body, textOf(prompt));
      });
      return reply;
    },
    "POST /v1/chat/completions": (body) => {
      const reply: any = routes["POST /v1/chat/completions"]!(body);
      const last = body.messages.at(-1);
      if (last.role === "assistant")
        reply.choices[0].message.content = last.content + reply.choices[0].message.content;
      return reply;
    },
    "GET /props": () => ({
      default_generation_settings: { n_ctx: engine.contextLength },
      total_slots: engine.options.slots ?? 4,
      model_path: `/weights/${engine.revision}.gguf`,
    }),
    "POST /tokenize": (body) => ({ tokens: tokenIds(body.content ?? "", body.add_special ?? false) }),
    "POST /apply-template": (body) => ({ prompt: engine.template(body.messages) }),
    ...(owner === "milbench" && {
      "POST /score": ({ prompt, from }) => {
        if (prompt.length >= engine.contextLength) throw overflow();
        const scored = engine.model("").scoreTokens(prompt.map(pieceOf)).slice(from);
        return {
          logprobs: scored.map(({ logprob }) => logprob),
          greedy: scored.map(({ token, top }) => token === top[0]!.token),
        };
      },
    }),
  };
}

export function ollama(engine: Engine): Routes {
  const tagged = (name: string) => (name.includes(":") ? name : `${name}:latest`);
  const error = (status: number, text: string) => new HttpError(status, { error: text });

  function run(body: any, whole: string, think: boolean) {
    const name = engine.models.find((one) => tagged(one) === tagged(body.model));
    if (!name) throw error(404, `model '${body.model}' not found`);
    if (body.stream !== false) throw error(400, "this test server does not stream");
    if (body.top_logprobs > 20) throw error(400, "top_logprobs must be between 0 and 20");
    const overflows = engine.overflows(whole, 0);
    if (overflows && body.truncate === false) throw error(400, "the input length exceeds the context length");
    const prompt = overflows
      ? pieces(whole)
          .slice(-engine.contextLength / 2)
          .join("")
      : whole;
    const { num_predict: maxTokens = 128, stop, temperature = 0.8, seed = 0 } = body.options ?? {};
    const { text, reasoning, finish, top } = engine.run(name, prompt, { maxTokens, stop, think });
    const sampled = top[temperature > 10 ? seed % top.length : 0]!;
    const reported =
      body.logprobs && engine.options.logprobs !== false && sampled.token !== "" && !isPartial(sampled.token);
    const logprobs = reported ? [listed(sampled, top.slice(0, body.top_logprobs))] : undefined;
    return {
      text,
      thinking: reasoning,
      rest: { model: body.model, done: true, done_reason: finish, logprobs },
    };
  }

  return {
    "GET /v1/models": () => ({
      data: engine.models.map((name) => ({ id: tagged(name), owned_by: "library" })),
    }),
    "GET /api/version": () => ({ version: "0.24.0" }),
    "GET /api/tags": () => ({
      models: engine.models.map((name) => ({
        name: tagged(name),
        digest: `digest${engine.revision}`,
        remote_host: name.endsWith("cloud") ? "https://hosted.invalid" : undefined,
      })),
    }),
    "GET /api/ps": () => ({
      models: engine.models.map((name) => ({ name: tagged(name), context_length: engine.contextLength })),
    }),
    "POST /api/generate": (body) => {
      const prompt = body.raw ? body.prompt : engine.template([{ role: "user", content: body.prompt }]);
      const { text, thinking, rest } = run(body, prompt, false);
      return { response: text, thinking, ...rest };
    },
    "POST /api/chat": (body) => {
      const prompt = engine.template(body.messages, false);
      if (body._debug_render_only) return { done: false, _debug_info: { rendered_template: prompt } };
      const { text, thinking, rest } = run(body, prompt, body.think !== false);
      return { message: { role: "assistant", content: text, thinking }, ...rest };
    },
    // Unfit for scoring: it adds the chat template and returns no logprobs.
    "POST /v1/completions": ({ model, prompt }) => {
      const { text } = run(
        { model, stream: false },
        engine.template([{ role: "user", content: prompt }]),
        false,
      );
      return { choices: [{ index: 0, text, finish_reason: "stop" }] };
    },
  };
}
