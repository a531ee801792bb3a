import { createHash, timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { messageOf } from "@/lib/core/errors";
import { RequestError } from "./request-error";

export interface Exchange {
  body: unknown;
  /** Aborts when the client goes away. */
  signal: AbortSignal;
  /** Turns the reply into an event stream. What the route returns is then its last event. */
  emit(event: object): void;
}

export type Routes = Record<string, (exchange: Exchange) => object | Promise<object>>;

const MAX_BODY_BYTES = 8 * 2 ** 20;

const sha256 = (text: string) => createHash("sha256").update(text).digest();

/** Serves the routes on a loopback port, which it returns. Other accounts on the machine lack the key. */
export async function listen(routes: Routes, apiKey: string): Promise<number> {
  const expected = sha256(`Bearer ${apiKey}`);

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<object> {
    const name = `${request.method} ${request.url?.split("?")[0]}`;
    if (name === "GET /health") return { status: "ok" };
    if (!timingSafeEqual(sha256(request.headers.authorization ?? ""), expected)) {
      throw new RequestError("Invalid API Key", { code: 401, type: "authentication_error" });
    }
    const route = routes[name];
    if (!route) throw new RequestError("File Not Found", { code: 404, type: "not_found_error" });
    const left = new AbortController();
    response.once("close", () => left.abort());
    const body = request.method === "POST" ? await readBody(request) : undefined;
    return route({ body, signal: left.signal, emit: (event) => emit(response, event) });
  }

  const server = createServer({ keepAliveTimeout: 60_000 }, (request, response) => {
    answer(request, response).then(
      (result) => finish(response, 200, result),
      (thrown: unknown) => {
        const error =
          thrown instanceof RequestError
            ? thrown
            : new RequestError(messageOf(thrown), { code: 500, type: "server_error" });
        finish(response, error.toJSON().code, { error });
      },
    );
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return (server.address() as AddressInfo).port;
}

function readBody(request: IncomingMessage): Promise<unknown> {
  if (Number(request.headers["content-length"]) > MAX_BODY_BYTES) {
    const message = "The request is over 8 MB, and exceeds the available context size.";
    throw new RequestError(message, { type: "exceed_context_size_error" });
  }
  return json(request).catch(() => Promise.reject(new RequestError("The body is not valid JSON.")));
}

function emit(response: ServerResponse, event: object) {
  if (!response.headersSent) response.writeHead(200, { "content-type": "text/event-stream" });
  response.write(`data: ${JSON.stringify(event)}\n\n`);
}

function finish(response: ServerResponse, status: number, result: object) {
  if (response.headersSent) {
    emit(response, result);
    response.end(status === 200 ? "data: [DONE]\n\n" : "");
  } else {
    response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(result));
  }
}
