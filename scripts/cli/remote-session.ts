import { createORPCClient } from "@orpc/client";
import { OpenAPILink } from "@orpc/openapi-client/fetch";
import { unlazyRouter } from "@orpc/server";
import { type Api, router } from "@/lib/router";
import { remotePortal } from "./portal-request";
import type { OpenSession } from "./session";

export async function openSession(): Promise<OpenSession> {
  const link = new OpenAPILink(await unlazyRouter(router), remotePortal());
  return { api: createORPCClient<Api>(link), remote: true, attend: async () => {}, close: async () => {} };
}
