import { OpenAPIHandler, type OpenAPIHandlerOptions } from "@orpc/openapi/fetch";
import { type AnyRouter, ORPCError } from "@orpc/server";
import { BodyLimitPlugin } from "@orpc/server/fetch";
import { generateContentDisposition } from "@orpc/standard-server";
import { experimental_ZodSmartCoercionPlugin as CoercionPlugin } from "@orpc/zod/zod4";
import { Refusal } from "@/lib/core/errors";
import { markedFileName } from "@/lib/features/settings";
import { toOperationError } from "@/lib/platform/operation-errors";
import { Download, type Upload } from "@/lib/platform/transfer";
import type { Identify } from "./caller";
import { takesUpload } from "./openapi";

const MAX_BODY_MIB = 10;
const RECHECK_MS = 500;

export interface RestContext {
  identify: Identify;
  upload: Upload;
}

type Interceptor = NonNullable<OpenAPIHandlerOptions<RestContext>["interceptors"]>[number];

/** A long download breaks off once its reader is signed out or loses a role. */
async function whileAllowed(file: Download, identify: Identify): Promise<ReadableStream<Uint8Array>> {
  const held = (await identify())?.roles;
  let checked = Date.now();
  const guard = new TransformStream<Uint8Array, Uint8Array>({
    async transform(piece, controller) {
      if (Date.now() - checked >= RECHECK_MS) {
        const roles = (await identify())?.roles;
        if (!roles || !held?.every((role) => roles.includes(role))) {
          throw new Refusal("forbidden", "The download was stopped, because its reader's rights changed.");
        }
        checked = Date.now();
      }
      controller.enqueue(piece);
    },
  });
  return file.pipeThrough(guard);
}

const sendDownloads: Interceptor = async ({ next, context }) => {
  const result = await next();
  const body: unknown = result.response?.body;
  if (!result.matched || !(body instanceof Download)) return result;
  const name = await markedFileName(body.file.name);
  const disposition = generateContentDisposition(name.toWellFormed(), "attachment");
  const headers = { "content-type": body.file.type, "content-disposition": disposition };
  return { ...result, response: { status: 200, headers, body: await whileAllowed(body, context.identify) } };
};

const readJson: Interceptor = ({ next, request, ...options }) => {
  async function body() {
    try {
      const parsed = await request.body();
      const isJson = typeof parsed === "object" && Object(parsed).constructor === Object;
      if (isJson || parsed === undefined) return parsed ?? {};
    } catch (error) {
      if (error instanceof ORPCError && error.code === "PAYLOAD_TOO_LARGE") {
        const message = `The request is over the limit of ${MAX_BODY_MIB} MiB. Send files to /api/v1/files.`;
        throw toOperationError(new Refusal("too_large", message), "rest");
      }
    }
    const message = "Send the body as one JSON object, with the header Content-Type: application/json.";
    throw toOperationError(new Refusal("invalid", message), "rest");
  }
  return next({ ...options, request: { ...request, body } });
};

const passBytes: Interceptor = ({ next, request, context, ...options }) => {
  const body = async () => ({ ...Object.fromEntries(request.url.searchParams), content: context.upload });
  return next({ ...options, context, request: { ...request, body } });
};

/** Uploads have a handler of their own, which never holds a body in memory. */
export function restHandlers(router: AnyRouter): OpenAPIHandler<RestContext>[] {
  return [
    new OpenAPIHandler<RestContext>(router, {
      filter: ({ contract }) => takesUpload(contract),
      plugins: [new CoercionPlugin()],
      interceptors: [passBytes],
    }),
    new OpenAPIHandler<RestContext>(router, {
      filter: ({ contract }) => !takesUpload(contract),
      plugins: [new CoercionPlugin(), new BodyLimitPlugin({ maxBodySize: MAX_BODY_MIB * 2 ** 20 })],
      interceptors: [sendDownloads, readJson],
    }),
  ];
}
