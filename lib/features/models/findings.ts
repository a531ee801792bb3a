import { familyNames } from "@/lib/core/inference/describe-profile";
import type { TopToken } from "@/lib/core/inference/model";
import type { ServerProfile } from "@/lib/core/inference/profile";

/** What one probe learnt about one replica. */
export interface Findings {
  profile: ServerProfile;
  /** Null where the server gives no probabilities. */
  fingerprint: TopToken[] | null;
}

/**
 * The share of probability that rounding, batching and hardware may move between tokens. A server that
 * reports the same identity gets the benefit of the doubt.
 */
const TOLERATED_SHIFT = { sameIdentity: 0.1, otherIdentity: 0.05 };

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

const answersText = ({ profile }: Findings) => profile.topTokens.completion > 0;

/** Null when the two cannot be compared. */
export function fingerprintsMatch(a: Findings, b: Findings): boolean | null {
  if (!a.fingerprint || !b.fingerprint || answersText(a) !== answersText(b)) return null;
  const { sameIdentity, otherIdentity } = TOLERATED_SHIFT;
  const tolerated = a.profile.identity === b.profile.identity ? sameIdentity : otherIdentity;
  return probabilityShift(a.fingerprint, b.fingerprint) <= tolerated;
}

/** For one server at two times. Weights saved over the old ones keep their identity, but answer differently. */
export function hasSameWeights(before: Findings, now: Findings): boolean {
  return before.profile.identity === now.profile.identity && fingerprintsMatch(before, now) !== false;
}

/** llama.cpp's identity ends with the count of parameters and their size in bytes. */
const weightsSize = ({ identity }: ServerProfile) => / \d+ \d+$/.exec(identity)?.[0];

/** Why two servers cannot stand in for one another, or null if nothing shows that. */
export function evidentDifference(a: Findings, b: Findings): string | null {
  const [first, second] = [a.profile, b.profile];
  if (first.family !== second.family) {
    return `one is ${familyNames[first.family]} and the other is ${familyNames[second.family]}`;
  }
  if (first.completion !== second.completion || first.chat !== second.chat) {
    return "they do not take the same kinds of prompt";
  }
  if (first.thinking !== second.thinking || first.templateOpensReasoning !== second.templateOpensReasoning) {
    return "they do not reason in the same way before they answer";
  }
  if (first.family === "llama.cpp" && weightsSize(first) !== weightsSize(second)) {
    return "their weights differ in size, as two quantizations do";
  }
  const match = fingerprintsMatch(a, b);
  if (match === false) return "they continue the same text with different probabilities";
  // A path may vary between hosts, if the probabilities vouch for the weights. Ollama's digest may not.
  if (first.identity !== second.identity && (match === null || first.family === "ollama")) {
    return "they report different weights";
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
    chatContinuations: first.chatContinuations && others.every((other) => other.chatContinuations),
    promptLists: first.promptLists && others.every((other) => other.promptLists),
    refusedFields: [...new Set([first, ...others].flatMap(({ refusedFields }) => refusedFields ?? []))],
    contextLength: least(({ contextLength }) => contextLength),
    slots: least(({ slots }) => slots),
  };
}
