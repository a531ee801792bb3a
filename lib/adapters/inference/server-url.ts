import { invalidField } from "@/lib/core/errors";

const AZURE_HOST = /\.(openai|cognitiveservices|services\.ai)\.azure\.(com|us|cn)$/;
const AZURE_DEPLOYMENT = /\/openai\/deployments\/([^/]+)$/;
/** The first generally available version with logprobs and `max_completion_tokens`. */
const AZURE_API_VERSION = "2024-10-21";
const PASTED_ROUTE = /\/((chat\/)?completions?|models|responses|api\/(generate|chat|tags)|generate)$/i;
/** Some gateways serve OpenAI's routes under a version of their own instead of /v1. */
const OWN_VERSION = /\/v\d\w*(\/openai)?$/;

/** The one spelling of a server's address: no route, no /v1 and no trailing slash. */
export function normalizeServerUrl(text: string): string {
  const url = URL.parse(withScheme(text.trim()));
  if (url?.protocol !== "http:" && url?.protocol !== "https:") {
    throw invalidField("url", "That is not a server's address. Give one such as http://gpu-host:8000.");
  }
  if (
    url.username ||
    url.password ||
    [...url.searchParams.keys()].some((name) => /key|token|secret|sig/i.test(name))
  ) {
    throw invalidField("url", "The address holds a password or key. Remove it, and give the key separately.");
  }
  const path = url.pathname
    .replace(/\/+/g, "/")
    .replace(/\/$/, "")
    .replace(PASTED_ROUTE, "")
    .replace(/(\/v1)+$/i, "");
  if (AZURE_DEPLOYMENT.test(path)) {
    const version = url.searchParams.get("api-version") ?? AZURE_API_VERSION;
    return `${url.origin}${path}?${new URLSearchParams({ "api-version": version })}`;
  }
  return url.origin + (AZURE_HOST.test(url.hostname) ? "/openai" : path);
}

/** A bare domain name is taken for HTTPS, so that a key is not sent across a network in the clear. */
function withScheme(text: string): string {
  if (/^[a-z][\w+.-]*:\/|^https?:/i.test(text)) return text;
  const secure = /^[^/:]+\.[a-z]+(\/|$)|^[^/]+:8?443(\/|$)/i.test(text);
  return `${secure ? "https" : "http"}://${text}`;
}

export interface ServerAddress {
  /** Where a server's own routes are. */
  root: string;
  /** Where OpenAI's routes are. */
  api: string;
  query: string;
  azure: boolean;
  deployment: string | null;
}

export function serverAddress(text: string): ServerAddress {
  const url = new URL(normalizeServerUrl(text));
  const path = url.pathname.replace(/\/$/, "");
  const root = url.origin + path;
  const deployment = AZURE_DEPLOYMENT.exec(path)?.[1] ?? null;
  return {
    root,
    api: deployment || OWN_VERSION.test(path) ? root : `${root}/v1`,
    query: url.search,
    azure: deployment !== null || AZURE_HOST.test(url.hostname),
    deployment,
  };
}
