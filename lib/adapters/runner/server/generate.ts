import { StringDecoder } from "node:string_decoder";
import type { Token } from "node-llama-cpp";
import type { Candidate, Engine } from "./engine";
import { draw, type Sampling } from "./sampling";
import { StopFilter } from "./stop-filter";
import { tokenBytes } from "./token-text";

export interface GenerationRequest extends Sampling {
  prompt: Token[];
  maxTokens: number;
  stop: string[];
  /** How many candidates to report for each token. */
  top: number;
}

/** One generated token. Its text can lag behind it, while a character or a stop string is unfinished. */
export interface Step {
  text: string;
  chosen: Candidate;
  top: Candidate[];
  finish: "stop" | "length" | null;
}

export async function generate(
  engine: Engine,
  request: GenerationRequest,
  signal: AbortSignal,
  onStep: (step: Step) => void,
) {
  const { prompt, top, temperature, top_k } = request;
  engine.requireRoom(prompt);
  const limit = Math.min(request.maxTokens, engine.contextLength - prompt.length);
  const wanted = Math.max(top, temperature === 0 ? 1 : top_k);
  const tokens = [...prompt];
  const decoder = new StringDecoder();
  const filter = new StopFilter(request.stop);

  return engine.inTurn(async () => {
    const computedBefore = engine.computed;
    let promptComputed: number | undefined;
    for (let count = 1; ; count++) {
      const ranked = await engine.next(tokens, wanted, signal);
      promptComputed ??= engine.computed - computedBefore;
      const chosen = draw(ranked, request, count);
      const hasEnded = engine.model.isEogToken(chosen.id);
      const piece = hasEnded ? "" : decoder.write(tokenBytes(engine.model, chosen.id));
      const text = filter.push(piece, hasEnded || count === limit);
      const finish = hasEnded || filter.stopped ? "stop" : count === limit ? "length" : null;
      onStep({ text, chosen, top: ranked.slice(0, top), finish });
      if (finish) return { generated: count, cached: prompt.length - promptComputed };
      tokens.push(chosen.id);
    }
  });
}
