import { ModelFailure } from "@/lib/core/inference/failure";
import type { Generation, GenerationSettings, ModelClient, Prompt } from "@/lib/core/inference/model";
import type { Asking } from "./prompts";

/** Tokens, beyond the answer's own limit, for a model that reasons first. */
const THINKING_ROOM = 8192;

/** Tokens, beyond the answer's own limit, for a chat model that explains before it answers. */
export const EXPLAINING_ROOM = 1024;

export function isTooLong(error: unknown): boolean {
  return error instanceof ModelFailure && error.kind === "too_long";
}

/** Generates with `room` more tokens than the settings allow, and far more once the model is seen to think. */
export function createGenerator(client: ModelClient, settings: GenerationSettings, room: number) {
  let thinks = false;

  async function generate(prompt: Prompt, extra: number): Promise<Generation> {
    try {
      return await client.generate(prompt, { ...settings, maxTokens: settings.maxTokens + extra });
    } catch (error) {
      // Some servers count the limit against the context: room is given up before any example is.
      if (extra === 0 || !isTooLong(error)) throw error;
      return generate(prompt, extra > 256 ? extra / 2 : 0);
    }
  }

  return async (prompt: Prompt): Promise<Generation> => {
    if (!thinks) {
      const generation = await generate(prompt, room);
      // Hosted models hide their reasoning: it shows only as a limit reached with nothing written.
      if (!generation.cutOff || (!generation.reasoning && generation.text !== "")) return generation;
      thinks = true;
    }
    return generate(prompt, THINKING_ROOM);
  };
}

export function createTaskGenerator({ rules, layout, chat }: Asking, client: ModelClient) {
  if (rules.outputType === "generate_until") return createGenerator(client, rules.generation, 0);
  // Left to run on, a base model invents further questions and answers those.
  const stop = chat || layout.exampleDelimiter === "" ? [] : [layout.exampleDelimiter];
  const settings = { maxTokens: rules.generation.maxTokens, temperature: 0, stop };
  return createGenerator(client, settings, chat ? EXPLAINING_ROOM : 0);
}
