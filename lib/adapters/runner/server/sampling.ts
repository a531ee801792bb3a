import { createHash } from "node:crypto";
import type { Candidate } from "./engine";

export interface Sampling {
  temperature: number;
  top_k: number;
  top_p: number;
  seed: number;
}

/**
 * Draws from candidates that are ranked best first. It is done here because the library's sampler
 * changes the logits that it reports, and logprobs must stay the raw softmax.
 */
export function draw(
  ranked: Candidate[],
  { temperature, top_k, top_p, seed }: Sampling,
  step: number,
): Candidate {
  const [best] = ranked;
  if (!best) throw new Error("The model offered no token.");
  if (temperature === 0) return best;
  const pool = ranked.slice(0, top_k);
  const weights = pool.map(({ logprob }) => Math.exp((logprob - best.logprob) / temperature));
  const nucleus = weights.slice(0, indexAtShare(weights, top_p) + 1);
  const chance = createHash("sha256").update(`${seed}:${step}`).digest().readUInt32BE() / 2 ** 32;
  return pool[indexAtShare(nucleus, chance)] ?? best;
}

/** The first index at which the running sum reaches that share of the whole. */
function indexAtShare(weights: number[], share: number): number {
  const goal = share * weights.reduce((sum, weight) => sum + weight);
  let sum = 0;
  return weights.findIndex((weight) => {
    sum += weight;
    return sum >= goal;
  });
}
