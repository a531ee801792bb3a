/** Set by the proxy on each page request, for server components to read. */
export const PATH_HEADER = "x-milbench-path";
export const NONCE_HEADER = "x-nonce";

export function pagePolicy(nonce: string): string {
  return [
    "default-src 'none'",
    `script-src 'nonce-${nonce}' 'strict-dynamic'`,
    `style-src 'self' 'nonce-${nonce}'`,
    // Charts and menus are placed with style attributes, which cannot carry a nonce.
    "style-src-attr 'unsafe-inline'",
    "img-src 'self' data: blob:",
    "font-src 'self'",
    "connect-src 'self'",
    "form-action 'self'",
    "base-uri 'none'",
    "frame-ancestors 'none'",
  ].join("; ");
}

/** Nothing that the API returns may run or be framed, even when a browser opens it. */
export const API_POLICY = "default-src 'none'; frame-ancestors 'none'; sandbox";

export function secure<Reply extends Response>(response: Reply, policy: string): Reply {
  const headers = {
    "content-security-policy": policy,
    // no-transform keeps compression, and with it buffering, away from streams.
    "cache-control": policy === API_POLICY ? "no-store, no-transform" : "no-store",
    "cross-origin-opener-policy": "same-origin",
    "cross-origin-resource-policy": "same-origin",
    "permissions-policy": "camera=(), geolocation=(), microphone=()",
    "referrer-policy": "same-origin",
    // Browsers ignore it over plain HTTP.
    "strict-transport-security": "max-age=31536000",
    "x-content-type-options": "nosniff",
    "x-frame-options": "DENY",
  };
  for (const [name, value] of Object.entries(headers)) response.headers.set(name, value);
  return response;
}
