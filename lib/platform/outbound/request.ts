import type { Readable } from "node:stream";
import { Refusal } from "@/lib/core/errors";

export type Sensitivity = "public" | "close-hold";

export interface OutboundOptions {
  sensitivity: Sensitivity;
  /** Whether an administrator has cleared the destination for close-hold text. */
  cleared?: boolean;
  signal?: AbortSignal;
  /** The longest wait, in each attempt, for a reply to begin and then for its next part. */
  timeoutMs?: number;
  /** How many failed attempts end the request, if not the usual three. */
  attempts?: number;
  /** Lets a public download move to another host. Credentials stay behind. */
  followRedirects?: boolean;
  /** Called whenever the server says it is busy. A caller that listens is waited for longer. */
  onOverload?: () => void;
  /** Sends a copy if the request seems hung. Only for one that changes nothing, and whose reply is read whole. */
  resendIfHung?: boolean;
  /** Called again and again while such a request is overdue. */
  onOverdue?: () => void;
}

export interface OutboundRequest extends OutboundOptions {
  url: string | URL;
  method?: string;
  headers?: Record<string, string>;
  body?: string | Uint8Array;
}

export interface ReplyBody extends Readable {
  text(): Promise<string>;
  json(): Promise<unknown>;
  /** Discards the body, which frees its connection. */
  dump(): Promise<void>;
}

export interface Reply {
  status: number;
  headers: Record<string, string | string[] | undefined>;
  body: ReplyBody;
}

export const DEFAULT_TIMEOUT_MS = 60_000;

/** "blocked" and "oversized" are our own refusals, which no further attempt can change. */
export type OutboundFailureKind = "unreachable" | "unreadable" | "oversized" | "blocked";

/** A call that brought no usable reply. Its message never quotes what was sent or received. */
export class OutboundFailure extends Refusal {
  override readonly name = "OutboundFailure";

  constructor(
    readonly kind: OutboundFailureKind,
    message: string,
    options?: ErrorOptions,
  ) {
    super("unavailable", message, options);
  }
}
