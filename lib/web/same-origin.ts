import { portalUrl } from "@/lib/platform/environment";

/** Whether a request that relies on the session cookie was made by one of the portal's own pages. */
export function isFromPortal({ method, headers }: Request): boolean {
  const site = headers.get("sec-fetch-site");
  if (site && site !== "same-origin" && site !== "none") return false;
  const origin = headers.get("origin");
  if (!origin) return method === "GET" || method === "HEAD";
  if (origin === new URL(portalUrl()).origin) return true;
  return URL.canParse(origin) && new URL(origin).host === headers.get("host");
}
