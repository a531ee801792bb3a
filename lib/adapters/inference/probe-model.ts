import { z } from "zod";
import { ModelFailure } from "@/lib/core/inference/failure";
import type { ServerProfile } from "@/lib/core/inference/profile";
import { readCatalogue } from "./catalogue";
import { Connection, type Endpoint } from "./connection";
import type { Target } from "./dialect";
import { dialectFor } from "./dialects";
import { mostTelling } from "./list-models";
import { readFacts } from "./model-facts";
import { PROBE_TEXT, probeChat, probeText } from "./probe-prompts";
import { nullIfUnsupported, ReplyFailure } from "./reply-failure";

/** Older ones ignore the fields that forbid cutting a prompt, and have no logprobs. */
const OLDEST_OLLAMA = "0.12.11";
const ollamaVersion = z.object({ version: z.string() });
const ollamaLoaded = z.object({
  models: z.array(z.object({ name: z.string(), context_length: z.number().optional() })),
});

/** Finds what a server really does with a model, by trying each thing once on a harmless prompt. */
export async function probeModel(
  endpoint: Endpoint,
  model: string,
  signal?: AbortSignal,
): Promise<ServerProfile> {
  const connection = new Connection(endpoint, { sensitivity: "public", signal });
  const catalogue = await readCatalogue(connection);
  const { family } = catalogue;
  const facts = await readFacts(connection, catalogue, model);
  if (family === "ollama") await checkOllamaVersion(connection);

  const target: Target = { connection, model, family, refusedFields: [] };
  const trials = await Promise.allSettled([probeText(target), probeChat(target), probeContinuations(target)]);
  signal?.throwIfAborted();
  const [textTrial, chatTrial, continuationTrial] = trials;
  if (textTrial.status === "rejected" && chatTrial.status === "rejected") {
    throw asProbeFailure(mostTelling(connection, [chatTrial.reason, textTrial.reason]));
  }
  // Every known server takes text prompts, so a failure there is a fault and not a finding.
  if (
    textTrial.status === "rejected" &&
    family !== "openai" &&
    family !== "azure" &&
    !isRefusal(textTrial.reason)
  ) {
    throw textTrial.reason;
  }
  const finding = <T>(trial: PromiseSettledResult<T>): T | null => {
    if (trial.status === "fulfilled") return trial.value;
    // A minimal server may drop the connection on a request that it does not expect.
    const dropped =
      family === "openai" && trial.reason instanceof ModelFailure && trial.reason.cause !== undefined;
    return dropped ? null : nullIfUnsupported(trial.reason);
  };
  const [text, chat, continuations] = [finding(textTrial), finding(chatTrial), finding(continuationTrial)];

  return {
    family,
    ...facts,
    ...(family === "ollama" && { contextLength: await ollamaContextLength(connection, model) }),
    completion: text !== null,
    chat: chat !== null,
    topTokens: { completion: text?.topTokens ?? 0, chat: chat?.topTokens ?? 0 },
    continuations,
    chatContinuations: Boolean(continuations && chat?.hasTemplate && !chat.templateOpensReasoning),
    thinking: chat?.thinking ?? false,
    templateOpensReasoning: chat?.templateOpensReasoning ?? false,
    promptLists: text?.promptLists ?? false,
    refusedFields: chat?.refusedFields ?? [],
  };
}

/** The user did not write the prompt that the server complains of. */
function asProbeFailure(error: unknown): unknown {
  if (error instanceof ReplyFailure && !error.routeMissing && ["rejected", "faulty"].includes(error.kind)) {
    error.message = `The test prompt "${PROBE_TEXT}" got no answer, so no question was sent. ${error.message}`;
  }
  return error;
}

function isRefusal(error: unknown): boolean {
  return error instanceof ModelFailure && error.kind === "rejected";
}

async function probeContinuations(target: Target): Promise<ServerProfile["continuations"]> {
  const score = await dialectFor(target).score?.({
    context: PROBE_TEXT,
    continuation: " cat",
    templated: false,
  });
  // No model is certain of that word, so a zero is a placeholder.
  if (!score || score.logprob >= 0) return null;
  return target.family === "llama.cpp" ? "forced-tokens" : "prompt-logprobs";
}

async function checkOllamaVersion(connection: Connection): Promise<void> {
  const { version } = await connection.get("/api/version", ollamaVersion);
  // A build from source calls itself 0.0.0.
  if (version !== "0.0.0" && version.localeCompare(OLDEST_OLLAMA, "en", { numeric: true }) < 0) {
    throw new ModelFailure(
      "rejected",
      `This Ollama may cut long prompts without saying so. Upgrade it to ${OLDEST_OLLAMA} or later.`,
    );
  }
}

/** Known only once the model is loaded, because it depends on the server's memory. */
async function ollamaContextLength(connection: Connection, model: string): Promise<number | null> {
  const loaded = await connection.get("/api/ps", ollamaLoaded).catch(nullIfUnsupported);
  return (
    loaded?.models.find(({ name }) => name === model || name === `${model}:latest`)?.context_length ?? null
  );
}
