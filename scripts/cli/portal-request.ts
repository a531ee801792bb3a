import { Refusal, type RefusalCode } from "@/lib/core/errors";
import { environment } from "@/lib/platform/environment";

/** Calls a remote portal's route with a body or a reply that is streamed: the typed client holds both in memory. */
export async function portalRequest(
  route: string,
  query: Record<string, string | number | undefined>,
  body?: Blob,
): Promise<Response> {
  const { MILBENCH_URL = "", MILBENCH_TOKEN } = environment();
  const url = new URL(`${MILBENCH_URL.replace(/(\/api\/v1)?\/*$/, "")}/api/v1${route}`);
  for (const [name, value] of Object.entries(query))
    if (value !== undefined) url.searchParams.set(name, String(value));
  const headers = { authorization: `Bearer ${MILBENCH_TOKEN}` };
  const response = await fetch(url, {
    method: body ? "POST" : "GET",
    headers,
    body,
    redirect: "error",
  }).catch((cause) => {
    throw new Refusal("unavailable", `No portal answers at ${MILBENCH_URL}. Check MILBENCH_URL.`, { cause });
  });
  if (response.ok) return response;
  const refusal: { code?: RefusalCode; message?: string } = await response.json().catch(() => ({}));
  throw new Refusal(
    refusal.code ?? "unavailable",
    refusal.message ?? `The portal answered ${response.status}.`,
  );
}
