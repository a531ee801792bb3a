import { Agent } from "undici";
import { guardedConnector } from "./address-guard";
import { clusterConnector } from "./cluster-connector";
import { DEFAULT_TIMEOUT_MS, OutboundFailure, type OutboundRequest, type Reply } from "./request";

const MAX_REDIRECTS = 5;
const REDIRECTS = new Set([301, 302, 303, 307, 308]);
/** All that follows a download to another host, so that no kind of credential can. */
const TRAVELLING_HEADERS = /^(accept|accept-encoding|range|if-range|user-agent)$/i;

// Our own agent, not the global one: proxy variables and other code cannot reroute it.
const agent = new Agent({ connect: clusterConnector(guardedConnector()) });

/** One try at a request, through whichever redirects it may follow. */
export async function attempt(request: OutboundRequest, start: URL): Promise<Reply> {
  const timeout = request.timeoutMs ?? DEFAULT_TIMEOUT_MS;
  let { method = "GET", headers, body } = request;
  let url = start;
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    const reply = await agent.request({
      origin: url.origin,
      path: url.pathname + url.search,
      method,
      headers,
      body,
      signal: request.signal,
      headersTimeout: timeout,
      bodyTimeout: timeout,
    });
    const { location } = reply.headers;
    if (!REDIRECTS.has(reply.statusCode) || typeof location !== "string") {
      return { status: reply.statusCode, headers: reply.headers, body: reply.body };
    }
    await reply.body.dump();
    const next = new URL(location, url);
    if (next.origin !== url.origin) {
      if (!mayLeave(request, url, next)) {
        throw new OutboundFailure(
          "blocked",
          `${url.origin} redirects to ${next.protocol}//${next.host}, and MilBench does not follow it there. If that is the right server, use its address.`,
        );
      }
      headers = Object.fromEntries(
        Object.entries(headers ?? {}).filter(([name]) => TRAVELLING_HEADERS.test(name)),
      );
    }
    if (reply.statusCode === 303 && method !== "HEAD") [method, body] = ["GET", undefined];
    url = next;
  }
  throw new OutboundFailure("blocked", `${start.origin} redirects in a circle. Check the address.`);
}

function mayLeave(request: OutboundRequest, from: URL, to: URL): boolean {
  const keepsEncryption = to.protocol === "https:" || (to.protocol === "http:" && from.protocol === "http:");
  return request.followRedirects === true && request.sensitivity === "public" && keepsEncryption;
}
