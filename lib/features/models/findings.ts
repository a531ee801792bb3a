import type { TopToken } from "@/lib/core/inference/model";
import type { ServerProfile } from "@/lib/core/inference/profile";

/** What one probe learnt about one replica. */
export interface Findings {
  profile: ServerProfile;
  /** Null where the server gives no probabilities. */
  fingerprint: TopToken[] | null;
}

/** The share of probability that may move between tokens through rounding, batching and hardware alone. */
const TOLERATED_SHIFT = 0.15;

/** The least that the two can differ by: a token missing from one list may lie just below its last. */
function probabilityShift(a: TopToken[], b: TopToken[]): number {
  const lead = (ahead: TopToken[], behind: TopToken[]) => {
    const floor = Math.min(...behind.map(({ logprob }) => logprob));
    return ahead.reduce((sum, { token, logprob }) => {
      const other = behind.find((candidate) => candidate.token === token)?.logprob ?? floor;
      return sum + Math.max(0, Math.exp(logprob) - Math.exp(other));
    }, 0);
  };
  return Math.max(lead(a, b), lead(b, a));
}

/** Why two servers cannot stand in for one another, or null if nothing shows that. */
export function evidentDifference(a: Findings, b: Findings): string | null {
  const [first, second] = [a.profile, b.profile];
  if (first.family !== second.family) return `one runs on ${first.family} and the other on ${second.family}`;
  if (first.completion !== second.completion || first.chat !== second.chat) {
    return "they do not take the same kinds of prompt";
  }
  if (first.thinking !== second.thinking) return "only one of them reasons before it answers";
  // Ollama's identity is a digest of the weights. Others name a path, which varies between hosts.
  if (first.family === "ollama" && first.identity !== second.identity)
    return "their weights have different digests";
  if (a.fingerprint && b.fingerprint && probabilityShift(a.fingerprint, b.fingerprint) > TOLERATED_SHIFT) {
    return "they continue the same text with different probabilities";
  }
  return null;
}

/** What every replica can do, so that any of them can take any question. */
export function commonProfile(first: ServerProfile, ...others: ServerProfile[]): ServerProfile {
  const least = (read: (profile: ServerProfile) => number | null) => {
    const known = [first, ...others].flatMap((profile) => read(profile) ?? []);
    return known.length ? Math.min(...known) : null;
  };
  return {
    ...first,
    topTokens: {
      completion: least(({ topTokens }) => topTokens.completion) ?? 0,
      chat: least(({ topTokens }) => topTokens.chat) ?? 0,
    },
    continuations: others.every((other) => other.continuations === first.continuations)
      ? first.continuations
      : null,
    contextLength: least(({ contextLength }) => contextLength),
    slots: least(({ slots }) => slots),
  };
}
