import { type NextRequest, NextResponse } from "next/server";
import { NONCE_HEADER, PATH_HEADER, pagePolicy, secure } from "@/lib/web/security-headers";

/** Sets headers, and never decides access: each page and operation does that itself. */
export function proxy(request: NextRequest): NextResponse {
  const nonce = btoa(crypto.randomUUID());
  const policy = pagePolicy(nonce);
  const headers = new Headers(request.headers);
  // Next.js takes the nonce for its own scripts from this header.
  headers.set("content-security-policy", policy);
  headers.set(NONCE_HEADER, nonce);
  headers.set(PATH_HEADER, request.nextUrl.pathname + request.nextUrl.search);
  return secure(NextResponse.next({ request: { headers } }), policy);
}

// The API sets its own headers, because the proxy would buffer its bodies and cut them short.
export const config = { matcher: "/((?!api/v1|api/health|api/metrics|_next/static).*)" };
