/** A request that the runner turns down, in the shape of llama.cpp's errors. */
export class RequestError extends Error {
  constructor(
    message: string,
    readonly facts: { code?: number; type?: string; n_prompt_tokens?: number; n_ctx?: number } = {},
  ) {
    super(message);
  }

  toJSON() {
    return { code: 400, type: "invalid_request_error", message: this.message, ...this.facts };
  }
}
