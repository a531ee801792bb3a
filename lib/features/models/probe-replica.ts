import { connectModel, type Endpoint, probeModel } from "@/lib/adapters/inference";
import { ModelFailure } from "@/lib/core/inference/failure";
import type { Prompt } from "@/lib/core/inference/model";
import { type Findings, fingerprintsMatch } from "./findings";
import { endpointOf, type Server } from "./registry";

// Stored fingerprints answer this text: changing it would make every model differ from itself.
const FINGERPRINT_TEXT = "The most important duty of a leader is to";

export async function probeReplica(
  endpoint: Endpoint,
  servedName: string,
  signal?: AbortSignal,
): Promise<Findings> {
  const profile = await probeModel(endpoint, servedName, signal);
  const { completion, chat } = profile.topTokens;
  if (!completion && !chat) return { profile, fingerprint: null };
  const prompt: Prompt = completion ? FINGERPRINT_TEXT : [{ role: "user", content: FINGERPRINT_TEXT }];
  const client = connectModel(endpoint, servedName, profile, { sensitivity: "public", signal });
  const ask = async (): Promise<Findings> => {
    const top = await client.topTokens(prompt, Math.min(10, completion || chat)).catch((error) => {
      // The probe has shown that the server works, and a model is usable without a fingerprint.
      if (error instanceof ModelFailure) return [];
      throw error;
    });
    return { profile, fingerprint: top.length ? top : null };
  };
  // A server that disagrees with itself tells nothing about its weights.
  const [first, second] = await Promise.all([ask(), ask()]);
  return fingerprintsMatch(first, second) ? first : { profile, fingerprint: null };
}

export async function probeServer(server: Server, servedName: string, signal?: AbortSignal) {
  return { server, servedName, ...(await probeReplica(endpointOf(server), servedName, signal)) };
}

/** A failure to reach a server, as the message of the form field that can fix it. */
export function blame(otherwise: string): (error: unknown) => never {
  return (error) => {
    if (error instanceof ModelFailure)
      error.details.field = error.kind === "unauthorized" ? "apiKey" : otherwise;
    throw error;
  };
}
