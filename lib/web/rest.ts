import { unlazyRouter } from "@orpc/server";
import { db } from "@/db/client";
import { Refusal } from "@/lib/core/errors";
import { recordAudit } from "@/lib/platform/audit";
import { toOperationError } from "@/lib/platform/operation-errors";
import type { Upload } from "@/lib/platform/transfer";
import { router } from "@/lib/router";
import { type Identify, sessionCaller, tokenCaller } from "./caller";
import { describeApi } from "./openapi";
import { limitRate } from "./rate-limit";
import { restHandlers } from "./rest-handlers";
import { isFromPortal } from "./same-origin";
import { API_POLICY, secure } from "./security-headers";

const PREFIX = "/api/v1";

let handlers: Promise<ReturnType<typeof restHandlers>> | undefined;
let description: ReturnType<typeof describeApi> | undefined;

export function apiDescription() {
  description ??= describeApi(router);
  return description;
}

/** Runs before routing and before the body is read, so the signed-out learn nothing and cost little. */
async function admit(request: Request): Promise<Identify> {
  const identify = tokenCaller(request.headers) ?? (await sessionCaller(request.headers));
  const actor = await identify();
  if (!actor) throw new Refusal("unauthenticated", "Sign in first, or send a valid API token.");
  limitRate("requests", actor.id);
  if (actor.via === "session" && !isFromPortal(request)) {
    const reason = "This request came from another site. Use the portal's own pages, or an API token.";
    await recordAudit(db(), actor, { action: "access.refuse", outcome: "refused", details: { reason } });
    throw new Refusal("forbidden", reason);
  }
  // The operation's own check follows at once; any later one belongs to a stream, and looks afresh.
  const known = [actor];
  return async () => known.pop() ?? identify();
}

function uploadOf({ headers, body }: Request): Upload {
  const length = headers.get("content-length");
  const bytes = (body ?? new Blob([]).stream()) as unknown as Upload["bytes"];
  return { size: length ? Number(length) : null, bytes };
}

async function route(request: Request): Promise<Response> {
  const identify = await admit(request);
  if (request.method === "GET" && new URL(request.url).pathname === `${PREFIX}/openapi.json`) {
    return Response.json(await apiDescription());
  }
  handlers ??= unlazyRouter(router).then(restHandlers);
  const context = { identify, upload: uploadOf(request) };
  for (const handler of await handlers) {
    const { response } = await handler.handle(request, { prefix: PREFIX, context });
    if (response) return response;
  }
  throw new Refusal("not_found", `There is no such route. ${PREFIX}/openapi.json lists them all.`);
}

function refusalResponse(cause: unknown): Response {
  const error = toOperationError(cause, "rest");
  const response = Response.json(error.toJSON(), { status: error.status });
  if (error.code === "unauthenticated") response.headers.set("www-authenticate", "Bearer");
  if (error.code === "rate_limited") response.headers.set("retry-after", String(error.data.retryAfter));
  return response;
}

export async function serveRest(request: Request): Promise<Response> {
  const response = await route(request).catch(refusalResponse);
  // Asks nginx to pass events on as they come.
  response.headers.set("x-accel-buffering", "no");
  return secure(response, API_POLICY);
}
