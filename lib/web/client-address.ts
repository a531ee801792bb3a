import { subscribe } from "node:diagnostics_channel";
import type { IncomingMessage } from "node:http";
import { environment } from "@/lib/platform/environment";

const HEADER = "x-milbench-address";

/** The nearest hop that is not a trusted proxy. Anything further along could have been made up. */
export function originOfRequest(peer: string, forwardedFor: string, proxies: readonly string[]): string {
  const hops = [...forwardedFor.split(","), peer].map((hop) => hop.trim().replace(/^::ffff:/, ""));
  return (hops.findLast((hop) => hop && !proxies.includes(hop)) ?? peer).slice(0, 64);
}

/** Next.js hides the socket and believes any X-Forwarded-For, so the address is noted before it looks. */
export function noteClientAddresses(): void {
  const proxies = environment().MILBENCH_TRUSTED_PROXIES.split(/[\s,]+/);
  subscribe("http.server.request.start", (message) => {
    const { headers, socket } = (message as { request: IncomingMessage }).request;
    const forwardedFor = String(headers["x-forwarded-for"] ?? "");
    headers[HEADER] = originOfRequest(socket.remoteAddress ?? "", forwardedFor, proxies);
  });
}

export function clientAddress(headers: Headers): string | null {
  return headers.get(HEADER);
}
