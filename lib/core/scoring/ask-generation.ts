import { ModelFailure } from "@/lib/core/inference/failure";
import type { Generation, GenerationSettings, ModelClient, Prompt } from "@/lib/core/inference/model";
import { applyStops } from "@/lib/core/inference/reply-text";
import type { Asking } from "./prompts";

/** Tokens, beyond the answer's own limit, for a model that reasons first. */
const THINKING_ROOM = 8192;

/** Tokens, beyond the answer's own limit, for a chat model that explains before it answers. */
export const EXPLAINING_ROOM = 1024;

export function isTooLong(error: unknown): boolean {
  return error instanceof ModelFailure && error.kind === "too_long";
}

/** Generates with `room` more tokens than the settings allow, and far more once the model is seen to think. */
export function createGenerator(
  client: Pick<ModelClient, "generate">,
  settings: GenerationSettings,
  room: number,
) {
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

/** Left to run on, a base model invents further questions and answers those, so it is stopped at `end`. */
function createTextLabelGenerator(client: ModelClient, settings: GenerationSettings, end: string) {
  const stopped = createGenerator(client, { ...settings, stop: [end] }, 0);
  const unstopped = createGenerator(client, settings, 0);
  return async (prompt: Prompt): Promise<Generation> => {
    const generation = await stopped(prompt);
    if (generation.text.trim() !== "" || generation.cutOff) return generation;
    // The reply may have opened with the very blank line that ends it.
    const whole = await unstopped(prompt);
    return applyStops({ ...whole, text: whole.text.trimStart() }, [end]);
  };
}

export function createTaskGenerator({ rules, layout, chat }: Asking, client: ModelClient) {
  if (rules.outputType === "generate_until") return createGenerator(client, rules.generation, 0);
  const settings = { maxTokens: rules.generation.maxTokens, temperature: 0, stop: [] };
  if (chat) return createGenerator(client, settings, EXPLAINING_ROOM);
  return createTextLabelGenerator(client, settings, layout.exampleDelimiter || "\n\n");
}
