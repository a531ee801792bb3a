import { connectModel, type Endpoint, probeModel } from "@/lib/adapters/inference";
import { ModelFailure } from "@/lib/core/inference/failure";
import type { Prompt } from "@/lib/core/inference/model";
import type { Findings } from "./findings";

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
  const top = await client.topTokens(prompt, Math.min(10, completion || chat)).catch((error) => {
    // The probe has shown that the server works, and a model is usable without a fingerprint.
    if (error instanceof ModelFailure) return [];
    throw error;
  });
  return { profile, fingerprint: top.length ? top : null };
}
