import { z } from "zod";

/** What a probe saw a server do with one model. Stored with the model and with each run. */
export const serverProfile = z.object({
  family: z.enum(["vllm", "sglang", "llama.cpp", "ollama", "tgi", "openai", "azure", "built-in"]),
  /** Changes when other weights are served under the same name, and not on a mere restart. */
  identity: z.string(),
  /** Whether the server takes an exact text prompt, and whether it takes chat messages. */
  completion: z.boolean(),
  chat: z.boolean(),
  /** How many first-token candidates came back for each kind of prompt; 0 for none. */
  topTokens: z.object({ completion: z.number(), chat: z.number() }),
  /** How the log-likelihood of given text can be had, if at all. */
  continuations: z.enum(["prompt-logprobs", "forced-tokens"]).nullable(),
  contextLength: z.number().nullable(),
  /** Whether the model reasons before it answers in chat. */
  thinking: z.boolean(),
  /** Set when the server runs this many requests at once and each slot caches only its own last prompt. */
  slots: z.number().nullable(),
  /** Whether continuations can also follow chat messages, which takes a route to the chat template. */
  chatContinuations: z.boolean().optional(),
  /** Whether the chat template itself opens the reasoning, so that replies begin inside it. */
  templateOpensReasoning: z.boolean().optional(),
  /** Whether the server answered a list of prompts in one request as it answers them singly. */
  promptLists: z.boolean().optional(),
  /** Request fields that this model refuses in chat, as OpenAI's reasoning models do. */
  refusedFields: z.array(z.string()).optional(),
});

export type ServerProfile = z.infer<typeof serverProfile>;
