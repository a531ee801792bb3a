import type { z } from "zod";
import { ModelFailure } from "@/lib/core/inference/failure";
import {
  OutboundFailure,
  type OutboundOptions,
  outboundFetch,
  type Sensitivity,
  sendForJson,
} from "@/lib/platform/outbound";
import { ReplyFailure, replyFailure } from "./reply-failure";
import { type ServerAddress, serverAddress } from "./server-url";

export interface Endpoint {
  url: string;
  apiKey: string | null;
  /** Whether an administrator has cleared the server for close-hold questions. */
  cleared: boolean;
}

export interface CallOptions {
  sensitivity: Sensitivity;
  signal?: AbortSignal;
  /** Called when the server says it is busy: the caller should send fewer requests at once. */
  onOverload?: () => void;
  /** Called again and again while a reply takes far longer than the server's usual ones. */
  onOverdue?: () => void;
  /** The wait for one attempt at a scoring request. */
  timeoutMs?: number;
  /** Chats without the SDK, which costs more processor time than all the rest of a call. */
  bulk?: boolean;
}

const LOOKUP_TIMEOUT_MS = 10_000;
/** Long, because a request may wait in the server's queue or for its model to load. */
const REPLY_TIMEOUT_MS = 180_000;
const TIMEOUT_PER_TOKEN_MS = 500;

/** JSON calls to one model server. A route that starts with /v1 is one of OpenAI's. */
export class Connection {
  readonly address: ServerAddress;
  readonly #apiKey: string | null;
  readonly #options: OutboundOptions & { timeoutMs: number };
  readonly #headers: Record<string, string>;
  readonly #urls = new Map<string, URL>();

  constructor({ url, apiKey, cleared }: Endpoint, options: CallOptions) {
    this.address = serverAddress(url);
    this.#apiKey = apiKey?.trim() || null;
    this.#options = {
      sensitivity: options.sensitivity,
      cleared,
      signal: options.signal,
      onOverload: options.onOverload ?? (() => {}),
      onOverdue: options.onOverdue,
      resendIfHung: true,
      timeoutMs: options.timeoutMs ?? REPLY_TIMEOUT_MS,
    };
    this.#headers = { "content-type": "application/json" };
    if (this.#apiKey && this.address.azure) this.#headers["api-key"] = this.#apiKey;
    else if (this.#apiKey) this.#headers.authorization = `Bearer ${this.#apiKey}`;
  }

  /** For a library that builds its own requests: they get this connection's key and no other header. */
  fetch(maxTokens: number, streams = true): typeof fetch {
    const call = outboundFetch({ ...this.#optionsFor(maxTokens), resendIfHung: !streams });
    return (url, init) => call(url, { ...init, headers: this.#headers });
  }

  get<T>(route: string, shape: z.ZodType<T>): Promise<T> {
    return this.#call(route, undefined, shape, { ...this.#options, timeoutMs: LOOKUP_TIMEOUT_MS });
  }

  post<T>(route: string, body: object, shape: z.ZodType<T>, maxTokens = 0): Promise<T> {
    return this.#call(route, JSON.stringify(body), shape, this.#optionsFor(maxTokens));
  }

  /** For a caller that has another way to ask. A busy server is still waited for. */
  postOnce<T>(route: string, body: object, shape: z.ZodType<T>, maxTokens = 0): Promise<T> {
    return this.#call(route, JSON.stringify(body), shape, { ...this.#optionsFor(maxTokens), attempts: 1 });
  }

  /** The bytes of a reply as they arrive. */
  async stream(route: string, body: object): Promise<ReadableStream<Uint8Array>> {
    const reply = await this.fetch(0)(this.#url(route), { method: "POST", body: JSON.stringify(body) });
    if (!reply.ok || !reply.body) throw this.failure(reply.status, await reply.text());
    return reply.body;
  }

  #optionsFor(maxTokens: number): OutboundOptions {
    if (maxTokens <= 1) return this.#options;
    return { ...this.#options, timeoutMs: this.#options.timeoutMs + maxTokens * TIMEOUT_PER_TOKEN_MS };
  }

  /** Reads a successful reply. Some gateways put an error in one. */
  read<T>(json: unknown, shape: z.ZodType<T>): T {
    if ((json as { error?: unknown } | null)?.error) throw this.failure(500, JSON.stringify(json));
    const parsed = shape.safeParse(json);
    if (parsed.success) return parsed.data;
    const message = `${this.address.root} sent a reply of an unknown form. Check that the address is a model server's.`;
    throw new ReplyFailure("faulty", message, null, true);
  }

  failure(status: number, text: string): ModelFailure {
    const mayQuote = this.#options.sensitivity === "public";
    return replyFailure(status, text, { server: this.address.root, apiKey: this.#apiKey, mayQuote });
  }

  /** Turns the outbound module's failures into a model's, and lets an abort or a refusal through. */
  rethrow = (error: unknown): never => {
    this.#options.signal?.throwIfAborted();
    if (!(error instanceof OutboundFailure)) throw error;
    if (error.kind === "unreachable") throw new ModelFailure("unreachable", error.message, { cause: error });
    throw new ReplyFailure(error.kind === "blocked" ? "rejected" : "faulty", error.message);
  };

  async #call<T>(route: string, body: string | undefined, shape: z.ZodType<T>, options: OutboundOptions) {
    const method = body === undefined ? "GET" : "POST";
    const request = { ...options, url: this.#url(route), method, headers: this.#headers, body };
    const reply = await sendForJson(request).catch(this.rethrow);
    if (!reply.ok) throw this.failure(reply.status, reply.errorText);
    return this.read(reply.json, shape);
  }

  #url(route: string): URL {
    let url = this.#urls.get(route);
    if (!url) {
      const { root, api, query } = this.address;
      url = new URL(route.startsWith("/v1/") ? api + route.slice(3) + query : root + route);
      this.#urls.set(route, url);
    }
    return url;
  }
}
