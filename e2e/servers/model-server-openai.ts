import type { TopToken } from "@/lib/core/inference/model";
import { type Engine, HttpError, promptsOf, type Routes, type Run, textOf } from "./model-server-engine";
import { idOf, pieceOf, pieces, type ScoredToken, START } from "./model-server-model";

/** How one server's OpenAI routes differ from another's. */
export interface Manner {
  error(status: number, message: string): HttpError;
  overflow(): HttpError;
  /** Throws for a request that this server refuses. */
  check?(body: any): void;
  owner: string;
  card?(name: string): object;
  ignoresModel?: boolean;
  echoes?: boolean;
  keepsStop?: boolean;
  reasoningField?: string;
  readsTemplateArguments?: boolean;
  /** "flag": a final assistant message is continued only on request. */
  prefill?: "always" | "flag";
  spell?(token: string): string;
}

export const nestedError = (status: number, message: string, more = {}) =>
  new HttpError(status, { error: { message, type: "BadRequestError", param: null, code: status, ...more } });

export function listed({ token, logprob }: TopToken, top: TopToken[]) {
  const entry = (one: TopToken) => ({ id: idOf(one.token), ...one, bytes: [...Buffer.from(one.token)] });
  return { ...entry({ token, logprob }), top_logprobs: top.map(entry) };
}

function withoutThinking(body: any): boolean {
  return body.chat_template_kwargs?.enable_thinking === false;
}

export function openAiRoutes(engine: Engine, manner: Manner): Routes {
  const spell = manner.spell ?? ((token) => token);
  const hasLogprobs = engine.options.logprobs !== false;

  function run(body: any, prompt: string, defaultTokens: number, think = false): Run {
    manner.check?.(body);
    if (!manner.ignoresModel && !engine.serves(body.model)) {
      throw manner.error(404, `The model \`${body.model}\` does not exist.`);
    }
    const maxTokens = body.max_completion_tokens ?? body.max_tokens ?? defaultTokens;
    if (engine.overflows(prompt, maxTokens)) throw manner.overflow();
    return engine.run(body.model, prompt, { maxTokens, stop: body.stop, think, keepStop: manner.keepsStop });
  }

  // Worst first, because nothing may be read from the order of an object's keys.
  const keyed = (top: TopToken[], count: number) =>
    Object.fromEntries(
      top
        .slice(0, Math.max(count, 1))
        .reverse()
        .map(({ token, logprob }) => [spell(token), logprob]),
    );

  function legacyLogprobs(echoed: ScoredToken[], { top }: Run, count: number) {
    const places = [...echoed, { ...top[0]!, top }];
    const first = echoed.length > 0 ? 0 : -1;
    return {
      tokens: places.map(({ token }) => spell(token)),
      token_logprobs: places.map(({ logprob }, place) => (place === first ? null : logprob)),
      top_logprobs: places.map((one, place) => (place === first ? null : keyed(one.top, count))),
      text_offset: places.map(() => -1),
    };
  }

  const envelope = (object: string, body: any, choices: object[], promptTokens: number) => ({
    id: "test",
    object,
    created: 0,
    model: body.model,
    choices,
    usage: {
      prompt_tokens: promptTokens,
      completion_tokens: choices.length,
      total_tokens: promptTokens + choices.length,
    },
  });

  return {
    "GET /v1/models": () => ({
      object: "list",
      data: engine.models.map((id) => ({
        id,
        object: "model",
        created: Date.now(),
        owned_by: manner.owner,
        ...manner.card?.(id),
      })),
    }),

    "POST /v1/completions": (body) => {
      if (body.prompt === undefined) throw manner.error(400, "prompt is required");
      let promptTokens = 0;
      const choices = promptsOf(body.prompt).map((prompt, index) => {
        const text = textOf(prompt);
        const result = run(body, text, 16);
        const echo = body.echo && manner.echoes && engine.options.promptLogprobs !== false;
        const tokens = !echo
          ? []
          : typeof prompt === "string"
            ? [START, ...pieces(prompt)]
            : prompt.map(pieceOf);
        // An estimate, except in an echo: counting would cost more than all the rest.
        promptTokens += tokens.length || Math.ceil(text.length / 4);
        const echoed = engine.model(body.model).scoreTokens(tokens);
        return {
          index,
          text: echo ? text + result.text : result.text,
          finish_reason: result.finish,
          logprobs:
            hasLogprobs && typeof body.logprobs === "number"
              ? legacyLogprobs(echoed, result, body.logprobs)
              : null,
        };
      });
      return envelope("text_completion", body, choices, promptTokens);
    },

    "POST /v1/chat/completions": (body) => {
      if (body.messages === undefined) throw manner.error(400, "messages is required");
      const prefill =
        manner.prefill === "always" || (manner.prefill === "flag" && body.continue_final_message === true);
      const prompt = engine.template(body.messages, prefill);
      const result = run(body, prompt, 256, !(manner.readsTemplateArguments && withoutThinking(body)));
      const message = {
        role: "assistant",
        content: result.text,
        [manner.reasoningField ?? "reasoning_content"]: result.reasoning,
      };
      const content = body.logprobs &&
        hasLogprobs && [listed(result.top[0]!, result.top.slice(0, body.top_logprobs ?? 0))];
      const choice = {
        index: 0,
        message,
        finish_reason: result.finish,
        logprobs: content ? { content } : null,
      };
      return envelope("chat.completion", body, [choice], Math.ceil(prompt.length / 4));
    },
  };
}

export function tokenIds(text: string, addSpecial: boolean): number[] {
  return [...(addSpecial ? [START] : []), ...pieces(text)].map(idOf);
}

export function topAsked(body: any): number {
  return body.top_logprobs ?? (typeof body.logprobs === "number" ? body.logprobs : 0);
}
