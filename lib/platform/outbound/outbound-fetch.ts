import { networkFailure } from "./network-failure";
import { MAX_REPLY_BYTES, oversized, parseJson } from "./read-body";
import type { OutboundOptions, OutboundRequest, Reply } from "./request";
import { exchange, readInTime } from "./send";

const BODILESS = new Set([204, 205, 304]);

/** A `fetch` for libraries that want one, with the same guards and retries as `send`. */
export function outboundFetch(options: OutboundOptions): typeof fetch {
  return async (input, init) => {
    const asked = new Request(input, { ...init, signal: null });
    const own = init?.signal ?? (input instanceof Request ? input.signal : undefined);
    const both = own && options.signal && own !== options.signal;
    const request: OutboundRequest = {
      ...options,
      url: asked.url,
      method: asked.method,
      headers: Object.fromEntries(asked.headers),
      body: asked.body ? new Uint8Array(await asked.arrayBuffer()) : undefined,
      signal: both ? AbortSignal.any([own, options.signal as AbortSignal]) : (own ?? options.signal),
    };
    return exchange(request, async (reply) => {
      const headers = Object.entries(reply.headers).map(([name, value]): [string, string] => [
        name,
        String(value),
      ]);
      return new Response(await bodyOf(reply, request), { status: reply.status, headers });
    });
  };
}

async function bodyOf(reply: Reply, request: OutboundRequest): Promise<BodyInit | null> {
  const type = String(reply.headers["content-type"]);
  if (/event-stream|ndjson/.test(type)) return boundedStream(reply, request);
  const text = await readInTime(reply, request);
  // Parsed here so that a garbled reply is tried again.
  if (reply.status === 200 && type.includes("json")) parseJson(text);
  return BODILESS.has(reply.status) ? null : text;
}

function boundedStream({ body }: Reply, { url, signal }: OutboundRequest): ReadableStream<Uint8Array> {
  const chunks: AsyncIterator<Buffer> = body[Symbol.asyncIterator]();
  let size = 0;
  return new ReadableStream({
    async pull(controller) {
      const next = await chunks.next().catch((error) => {
        signal?.throwIfAborted();
        throw networkFailure(error, new URL(url));
      });
      if (next.done) return controller.close();
      size += next.value.length;
      if (size <= MAX_REPLY_BYTES) return controller.enqueue(next.value);
      body.destroy();
      throw oversized(MAX_REPLY_BYTES);
    },
    cancel: () => void body.destroy(),
  });
}
