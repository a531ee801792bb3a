import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { Refusal } from "@/lib/core/errors";
import { attempt } from "./attempt";
import { outlastHang } from "./hung-requests";
import { networkFailure } from "./network-failure";
import { parseJson, readText, replay } from "./read-body";
import { DEFAULT_TIMEOUT_MS, type OutboundRequest, type Reply } from "./request";
import {
  ATTEMPTS,
  attemptsAt,
  backoffMs,
  judge,
  mayPass,
  noteRecovery,
  PATIENCE_MS,
  retryAfterMs,
} from "./retry-policy";

/** A whole reply: `json` when the status is 2xx, otherwise `errorText`. */
export type JsonReply = Omit<Reply, "body"> &
  ({ ok: true; json: unknown } | { ok: false; errorText: string });

/** Sends a request and returns its reply, whatever the status. The caller reads or dumps the body. */
export function send(request: OutboundRequest): Promise<Reply> {
  return exchange(request, async (reply) => reply);
}

/** Sends a request and reads its reply, trying again if that is cut short or is not JSON. */
export function sendForJson(request: OutboundRequest): Promise<JsonReply> {
  return exchange(request, async (reply) => {
    const { status, headers } = reply;
    const text = await readInTime(reply, request);
    return status >= 200 && status < 300
      ? { ok: true, status, headers, json: parseJson(text) }
      : { ok: false, status, headers, errorText: text };
  });
}

/** Unlike a download, a reply that is read whole may not trickle for ever. */
export function readInTime({ body }: Reply, { timeoutMs = DEFAULT_TIMEOUT_MS }: OutboundRequest) {
  const giveUp = () => body.destroy(Object.assign(new Error("Too slow"), { code: "UND_ERR_BODY_TIMEOUT" }));
  const deadline = setTimeout(giveUp, timeoutMs);
  return readText(body).finally(() => clearTimeout(deadline));
}

/** The one retry loop. A failure inside `read` counts as a failed attempt. */
export async function exchange<T>(request: OutboundRequest, read: (reply: Reply) => Promise<T>): Promise<T> {
  const url = destination(request);
  const { signal, onOverload } = request;
  const since = Date.now();
  const attempts = () =>
    request.attempts ?? (request.resendIfHung ? attemptsAt(url.origin, since) : ATTEMPTS);
  if (signal) setMaxListeners(0, signal);
  let failures = 0;
  let busySince: number | undefined;

  async function tryOnce(sent: OutboundRequest) {
    const reply = await attempt(sent, url);
    if (mayPass(reply.status))
      return { answered: false as const, reply, text: await readInTime(reply, sent) };
    return { answered: true as const, result: await read(reply) };
  }

  for (let tries = 1; ; tries++) {
    signal?.throwIfAborted();
    let waitMs = backoffMs(failures < ATTEMPTS ? tries : ATTEMPTS - 1);
    try {
      const tried = await (request.resendIfHung ? outlastHang(request, url, tryOnce) : tryOnce(request));
      if (tried.answered && failures > 0) noteRecovery(url.origin);
      if (tried.answered) return tried.result;

      const { reply, text } = tried;
      const verdict = judge(reply.status, text);
      waitMs = Math.max(waitMs, retryAfterMs(reply.headers));
      let again = verdict !== "final" && waitMs <= PATIENCE_MS;
      if (verdict === "busy" && onOverload) {
        onOverload();
        busySince ??= Date.now();
        again &&= tries < ATTEMPTS || Date.now() - busySince < PATIENCE_MS;
      } else {
        again &&= ++failures < attempts();
      }
      if (!again) return await read({ ...reply, body: replay(text) });
    } catch (error) {
      signal?.throwIfAborted();
      const failure = networkFailure(error, url);
      if (failure.kind === "blocked" || failure.kind === "oversized" || ++failures >= attempts())
        throw failure;
    }
    await sleep(waitMs, undefined, { signal }).catch(() => signal?.throwIfAborted());
  }
}

function destination({ url: address, sensitivity, cleared }: OutboundRequest): URL {
  const url = typeof address === "string" ? URL.parse(address) : address;
  if (url?.protocol !== "http:" && url?.protocol !== "https:") {
    throw new Refusal("invalid", "That is not a web address. It must start with http:// or https://.");
  }
  if (sensitivity !== "public" && cleared !== true) {
    throw new Refusal(
      "forbidden",
      `${url.origin} is not cleared for close-hold material, so nothing was sent. Ask an administrator to clear it.`,
    );
  }
  return url;
}
