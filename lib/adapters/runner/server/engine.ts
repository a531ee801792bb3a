import type { ControlledEvaluateInputItem, LlamaContextSequence, Token } from "node-llama-cpp";
import { RequestError } from "./request-error";

export interface Candidate {
  id: Token;
  logprob: number;
}

/** What to report of the distribution that follows a token: the `top` best, and one token by name. */
interface Query {
  top: number;
  also?: Token;
}

/** One model and one cached token sequence, which requests take turns to use. */
export class Engine {
  /** Tokens computed so far, as opposed to found in the cache. */
  computed = 0;
  #turn: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly sequence: LlamaContextSequence,
    readonly contextLength: number,
    private readonly beforeBatch: () => void,
  ) {}

  get model() {
    return this.sequence.model;
  }

  /** Waits for earlier work. `next` and `score` may be called only inside `work`. */
  inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = this.#turn.then(work);
    this.#turn = result.catch(() => {});
    return result;
  }

  /** The library would make room by dropping tokens, so nothing longer may reach it. */
  requireRoom(tokens: Token[]): void {
    if (tokens.length < this.contextLength) return;
    throw new RequestError(
      `The request (${tokens.length} tokens) exceeds the available context size (${this.contextLength} tokens).`,
      { type: "exceed_context_size_error", n_prompt_tokens: tokens.length, n_ctx: this.contextLength },
    );
  }

  /** The most probable next tokens, best first. */
  async next(tokens: Token[], top: number, signal: AbortSignal): Promise<Candidate[]> {
    return (await this.#evaluate(tokens, [{ top }], signal)).flat();
  }

  /** For each token from index `from`: its logprob given those before it, and whether it was the first choice. */
  async score(tokens: Token[], from: number, signal: AbortSignal) {
    const targets = tokens.slice(from);
    const queries = targets.map((also) => ({ top: 1, also }));
    const distributions = await this.#evaluate(tokens.slice(0, -1), queries, signal);
    return {
      logprobs: distributions.map((found, at) => found.find(({ id }) => id === targets[at])?.logprob),
      greedy: distributions.map((found, at) => found[0]?.id === targets[at]),
    };
  }

  /** Answers one query after each of the last `queries.length` tokens. */
  async #evaluate(tokens: Token[], queries: Query[], signal: AbortSignal): Promise<Candidate[][]> {
    signal.throwIfAborted();
    const firstQueried = tokens.length - queries.length;
    // Only a common prefix is kept: shifting cached tokens into place would change the result.
    await this.sequence.adaptStateToTokens(tokens.slice(0, firstQueried), false);
    const results: Candidate[][] = [];
    while (this.sequence.nextTokenIndex < tokens.length) {
      signal.throwIfAborted();
      const start = this.sequence.nextTokenIndex;
      const batch = tokens.slice(start, start + this.sequence.context.batchSize);
      this.beforeBatch();
      const outputs = await this.sequence.controlledEvaluate(
        batch.map((token, offset) => withQuery(token, queries[start + offset - firstQueried])),
      );
      this.computed += batch.length;
      for (const output of outputs) if (output) results.push(softmax(output.next));
    }
    return results;
  }
}

/** Greedy selection leaves the logits raw and gives the best token without sorting the vocabulary. */
function withQuery(token: Token, query: Query | undefined): ControlledEvaluateInputItem {
  if (!query) return token;
  const tokens = query.also === undefined ? [] : [query.also];
  const filter = { tokens, includeSelected: query.top === 1, includeTop: query.top === 1 ? 0 : query.top };
  return [
    token,
    { generateNext: { logits: { filter }, totalLogitWeight: true, options: { temperature: 0 } } },
  ];
}

/** The total weight is the sum over the whole vocabulary of exp(logit - best logit). */
function softmax({ logits, totalLogitWeight }: { logits?: Map<Token, number>; totalLogitWeight?: number }) {
  const ranked = [...(logits ?? [])].sort(([, a], [, b]) => b - a);
  const normaliser = Number(ranked[0]?.[1]) + Math.log(Number(totalLogitWeight));
  if (!Number.isFinite(normaliser))
    throw new Error("The model computes no valid numbers: its weights are damaged.");
  return ranked.map(([id, logit]) => ({ id, logprob: logit - normaliser }));
}
