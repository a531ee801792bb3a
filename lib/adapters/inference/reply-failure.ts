import { isOverflow, isOverload } from "@/lib/core/inference/error-wording";
import { type FailureKind, ModelFailure } from "@/lib/core/inference/failure";

const QUOTED_LENGTH = 300;
const TELLING_WORDS = [
  "max_tokens",
  "temperature",
  "logprobs",
  "model",
  "deployment",
  "failed to parse input",
];
const NO_SUCH_ROUTE = [404, 405, 501];

/** A reply that was an error, or not what the route should give. */
export class ReplyFailure extends ModelFailure {
  constructor(
    kind: FailureKind,
    message: string,
    /** Null when the fault is not an error status. */
    readonly status: number | null = null,
    /** The route does not exist on this server, or something else lives there. */
    readonly routeMissing = false,
    /** Which of a few known words the server used. Its own text may echo the prompt, and is not kept. */
    readonly mentions: string[] = [],
  ) {
    super(kind, message);
  }
}

export interface FailedCall {
  server: string;
  apiKey: string | null;
  /** False when the request held close-hold text, which an error may echo. */
  mayQuote: boolean;
}

export function replyFailure(status: number, text: string, call: FailedCall): ReplyFailure {
  const [kind, message] = explain(status, text, call);
  // Servers echo part of a wrong key, which scrubbing cannot recognise.
  const said = call.mayQuote && kind !== "unauthorized" ? quote(text, call.apiKey) : "";
  return new ReplyFailure(
    kind,
    said ? `${message} It said: ${said}` : message,
    status,
    NO_SUCH_ROUTE.includes(status),
    TELLING_WORDS.filter((word) => text.toLowerCase().includes(word)),
  );
}

function explain(status: number, text: string, { server, apiKey }: FailedCall): [FailureKind, string] {
  if (status === 401 || status === 403) {
    return apiKey
      ? ["unauthorized", `${server} refused the API key (HTTP ${status}). Enter the key that it expects.`]
      : ["unauthorized", `${server} needs an API key (HTTP ${status}). Enter one for this server.`];
  }
  if (text.includes("insufficient_quota")) {
    return ["rejected", `The account at ${server} has used up its quota. Raise it, or use another key.`];
  }
  if (isOverload(status, text)) {
    return [
      "overloaded",
      `${server} is too busy to answer (HTTP ${status}). Try later, or lower the concurrency.`,
    ];
  }
  if (status === 413 || isOverflow(text)) {
    return ["too_long", "The prompt does not fit the model's context. Serve the model with a longer one."];
  }
  if (status === 408 || (status >= 502 && status <= 504)) {
    return ["unreachable", `${server} is not ready (HTTP ${status}). Its model may still be loading.`];
  }
  if (NO_SUCH_ROUTE.includes(status)) {
    return [
      "rejected",
      `${server} has no such route or model (HTTP ${status}). Check the address and the model's name.`,
    ];
  }
  if (status >= 500 || status === 424)
    return ["faulty", `${server} failed (HTTP ${status}). Its log should say why.`];
  return ["rejected", `${server} refused the request (HTTP ${status}).`];
}

function quote(text: string, apiKey: string | null): string {
  let said = messageIn(text);
  if (apiKey) {
    for (const spelling of [apiKey, encodeURIComponent(apiKey), JSON.stringify(apiKey).slice(1, -1)]) {
      said = said.replaceAll(spelling, "[key]");
    }
  }
  said = said.replace(/[\s\p{Cc}]+/gu, " ").trim();
  return (said.length > QUOTED_LENGTH ? `${said.slice(0, QUOTED_LENGTH)}…` : said).toWellFormed();
}

function messageIn(text: string): string {
  try {
    const body = JSON.parse(text);
    return (
      [body?.error?.message, body?.error, body?.message, body?.detail].find(
        (part) => typeof part === "string",
      ) ?? ""
    );
  } catch {
    return /^\s*[<{]/.test(text) ? "" : text;
  }
}

/** For what a server may simply lack: null if it refuses or garbles the request, but not if it is away. */
export function nullIfUnsupported(error: unknown): null {
  if (error instanceof ModelFailure && (error.kind === "rejected" || error.kind === "faulty")) return null;
  throw error;
}

export function nullIfRouteMissing(error: unknown): null {
  if (error instanceof ReplyFailure && error.routeMissing) return null;
  throw error;
}
