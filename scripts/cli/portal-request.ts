import { Refusal, type RefusalCode } from "@/lib/core/errors";
import { environment } from "@/lib/platform/environment";

/** How to call the REST API of the portal at MILBENCH_URL. */
export function remotePortal() {
  const { MILBENCH_URL = "", MILBENCH_TOKEN } = environment();
  if (!MILBENCH_TOKEN) {
    throw new Refusal(
      "invalid",
      "MILBENCH_URL is set, so MILBENCH_TOKEN must hold an API token of that portal.",
    );
  }
  return {
    url: `${MILBENCH_URL.replace(/(\/api\/v1)?\/*$/, "")}/api/v1`,
    headers: { authorization: `Bearer ${MILBENCH_TOKEN}` },
    fetch: (request: Request) =>
      fetch(request, { redirect: "error" }).catch((cause) => {
        if (request.signal.aborted) throw cause;
        throw new Refusal("unavailable", `No portal answers at ${MILBENCH_URL}. Check MILBENCH_URL.`, {
          cause,
        });
      }),
  };
}

/** Calls a remote portal's route with a body or a reply that is streamed: the typed client holds both in memory. */
export async function portalRequest(
  route: string,
  query: Record<string, string | number | undefined>,
  body?: Blob,
): Promise<Response> {
  const portal = remotePortal();
  const url = new URL(portal.url + route);
  for (const [name, value] of Object.entries(query))
    if (value !== undefined) url.searchParams.set(name, String(value));
  const request = {
    method: body ? "POST" : "GET",
    headers: portal.headers,
    body,
    redirect: "error",
  } as const;
  const response = await portal.fetch(new Request(url, request));
  if (response.ok) return response;
  const refusal: { code?: RefusalCode; message?: string } = await response.json().catch(() => ({}));
  throw new Refusal(
    refusal.code ?? "unavailable",
    refusal.message ?? `The portal answered ${response.status}.`,
  );
}
