import { createHash, timingSafeEqual } from "node:crypto";
import { readMetrics } from "@/lib/features/health";
import { environment } from "@/lib/platform/environment";
import { reportDefect } from "@/lib/platform/log";
import { API_POLICY, secure } from "./security-headers";

const digest = (text: string) => createHash("sha256").update(text).digest();

function reply(status: number, text: string, headers = {}): Response {
  const type = { "content-type": "text/plain; version=0.0.4; charset=utf-8" };
  return secure(new Response(text, { status, headers: { ...type, ...headers } }), API_POLICY);
}

/** A scraper has a token of its own, which opens nothing else and does not expire with an account. */
export async function serveMetrics(request: Request): Promise<Response> {
  const { MILBENCH_METRICS_TOKEN: token } = environment();
  const given = request.headers.get("authorization")?.match(/^Bearer\s+(.*)$/i)?.[1] ?? "";
  if (!token || !timingSafeEqual(digest(given), digest(token)))
    return reply(401, "Send the portal's MILBENCH_METRICS_TOKEN as a bearer token.\n", {
      "www-authenticate": "Bearer",
    });
  return readMetrics().then(
    (text) => reply(200, text),
    (error) => reply(503, `${reportDefect("metrics", error)}\n`),
  );
}
