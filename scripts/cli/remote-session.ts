import { createORPCClient } from "@orpc/client";
import { OpenAPILink } from "@orpc/openapi-client/fetch";
import { unlazyRouter } from "@orpc/server";
import { Refusal } from "@/lib/core/errors";
import { environment } from "@/lib/platform/environment";
import { type Api, router } from "@/lib/router";
import type { OpenSession } from "./session";

export async function openSession(): Promise<OpenSession> {
  const { MILBENCH_URL = "", MILBENCH_TOKEN } = environment();
  if (!MILBENCH_TOKEN) {
    throw new Refusal(
      "invalid",
      "MILBENCH_URL is set, so MILBENCH_TOKEN must hold an API token of that portal.",
    );
  }
  const link = new OpenAPILink(await unlazyRouter(router), {
    url: `${MILBENCH_URL.replace(/(\/api\/v1)?\/*$/, "")}/api/v1`,
    headers: { authorization: `Bearer ${MILBENCH_TOKEN}` },
    fetch: (request) =>
      fetch(request, { redirect: "error" }).catch((cause) => {
        if (request.signal.aborted) throw cause;
        throw new Refusal("unavailable", `No portal answers at ${MILBENCH_URL}. Check MILBENCH_URL.`, {
          cause,
        });
      }),
  });
  return { api: createORPCClient<Api>(link), remote: true, attend: async () => {}, close: async () => {} };
}
