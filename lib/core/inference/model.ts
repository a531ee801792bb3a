export interface ChatMessage {
  role: "system" | "user" | "assistant";
  content: string;
}

/** Exact text for plain completion, or messages for the server's chat template. */
export type Prompt = string | ChatMessage[];

export interface TopToken {
  token: string;
  logprob: number;
}

export interface ContinuationScore {
  /** The sum over the continuation's tokens. */
  logprob: number;
  /** Whether each of those tokens was the model's first choice; null if the server cannot tell. */
  greedy: boolean | null;
}

export interface GenerationSettings {
  maxTokens: number;
  temperature: number;
  topP?: number;
  /** The text ends before the first of these. They never fire inside reasoning. */
  stop: string[];
}

export interface Generation {
  text: string;
  reasoning: string | null;
  /** True when the token limit, not the model, ended the reply. */
  cutOff: boolean;
}

/** What scoring needs of a model, whichever server runs it. Every failure is a `ModelFailure`. */
export interface ModelClient {
  /** The first token's most probable candidates, best first, spelt as plain text. */
  topTokens(prompt: Prompt, count: number): Promise<TopToken[]>;
  scoreContinuation(context: Prompt, continuation: string): Promise<ContinuationScore>;
  generate(prompt: Prompt, settings: GenerationSettings): Promise<Generation>;
  /** The text's tokens, without special ones; null if the server has no tokenizer route. */
  tokenize(text: string): Promise<number[] | null>;
}
