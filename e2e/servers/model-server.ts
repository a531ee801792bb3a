import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { Engine, type EngineOptions, HttpError, promptsOf, textOf } from "./model-server-engine";
import { sglang, vllm } from "./model-server-gpu";
import { azure, canned, generic, openAi } from "./model-server-hosted";
import { llamaCpp, ollama } from "./model-server-local";
import { promptText } from "./model-server-model";
import { streamReply } from "./model-server-stream";
import { tgi } from "./model-server-tgi";

export { expectedAnswer, expectedLogprob, expectedTopTokens, promptText } from "./model-server-model";

const dialects = {
  vllm,
  sglang,
  "llama.cpp": (engine: Engine) => llamaCpp(engine),
  "built-in": (engine: Engine) => llamaCpp(engine, "milbench"),
  ollama,
  tgi,
  openai: openAi,
  azure,
  generic,
  canned,
};

export type ServerDialect = keyof typeof dialects;

export interface ModelServerOptions extends EngineOptions {
  /** vLLM's by default. */
  dialect?: ServerDialect;
  port?: number;
  apiKey?: string;
  /** The time that each prompt takes. */
  latencyMs?: number;
  /** The time between the tokens of a streamed reply. */
  tokenMs?: number;
  /** Prompts beyond this many in flight get a 429. */
  capacity?: number;
  /** Paths to leave out, such as "/v1/models". */
  without?: string[];
  /** Keeps each prompt's request in `requests.bodies`, and its text in `requests.prompts`. */
  record?: boolean;
}

export interface Fault {
  /** An HTTP status; a reply that is not JSON; one cut short; none at all; or a stream that fails halfway. */
  with: number | "malformed" | "cut" | "hang" | "stream-error" | "stream-end";
  /** Only prompts that match. Without it, every request fails. */
  when?: (prompt: string) => boolean;
  /** For ever by default. */
  times?: number;
  /** By default the error echoes the prompt and the key, as a careless server's would. */
  body?: unknown;
  headers?: Record<string, string>;
}

const RUNS_THE_MODEL = /(completions|generate|chat|score)$/;

/** A test server in one family's dialect, with that family's traps. */
export async function startModelServer(options: ModelServerOptions = {}) {
  const { dialect = "vllm", apiKey, slots = Infinity, capacity = Infinity } = options;
  let { latencyMs = 0 } = options;
  const engine = new Engine(options);
  const routes = dialects[dialect](engine);
  /** `count` is of prompts, `lists` of requests with several, `all` of every request, `peak` the most at once, `abandoned` of streams left early. */
  const requests = {
    count: 0,
    lists: 0,
    all: 0,
    peak: 0,
    abandoned: 0,
    /** Prompts that got their reply, requests that met a fault, and hung ones that are still open. */
    answered: 0,
    failed: 0,
    hanging: 0,
    bodies: [] as any[],
    prompts: [] as string[],
  };
  let faults: Fault[] = [];
  let inFlight = 0;
  const queued: (() => void)[] = [];

  async function takeTime(work?: () => Promise<void>) {
    requests.peak = Math.max(requests.peak, ++inFlight);
    if (inFlight > slots) await new Promise<void>((resume) => queued.push(resume));
    if (latencyMs > 0) await sleep(latencyMs);
    try {
      if (work) await work();
    } finally {
      inFlight--;
      queued.shift()?.();
    }
  }

  async function answer(request: IncomingMessage, response: ServerResponse, text: string) {
    const [path = "", query = ""] = request.url!.split("?");
    const key =
      dialect === "azure"
        ? request.headers["api-key"]
        : request.headers.authorization?.slice("Bearer ".length);
    const body = text ? JSON.parse(text) : {};
    const runsModel = RUNS_THE_MODEL.test(path);
    requests.all++;
    const prompts = runsModel ? promptsIn(body) : [];
    requests.count += prompts.length;
    if (prompts.length > 1) requests.lists++;
    if (runsModel && options.record) {
      requests.bodies.push(body);
      requests.prompts.push(...prompts);
    }

    const fault = faults.find(
      ({ when, times = 1 }) => times > 0 && (!when || prompts.some((prompt) => when(prompt))),
    );
    const halfway = String(fault?.with).startsWith("stream-") ? fault?.with : undefined;
    if (fault?.times !== undefined) fault.times--;
    if (fault) requests.failed++;
    if (fault?.with === "hang") {
      requests.hanging++;
      response.on("close", () => requests.hanging--);
    }
    if (fault && !halfway) return commit(fault, response, `Failed on ${prompts.join("\n")} with key ${key}`);
    if (apiKey && key !== apiKey)
      throw new HttpError(401, { error: { message: `Incorrect API key provided: ${key}` } });
    const route = routes[`${request.method} ${path}`];
    if (
      !route ||
      options.without?.includes(path) ||
      (dialect === "azure" && !query.includes("api-version="))
    ) {
      throw new HttpError(404, { detail: "Not Found" });
    }
    if (runsModel && inFlight >= capacity)
      throw new HttpError(429, { error: "Model is overloaded", error_type: "overloaded" });
    if (body.stream === true) {
      return takeTime(async () => {
        const whole = route({ ...body, stream: false });
        if (!(await streamReply(response, whole, options.tokenMs ?? 0, halfway))) requests.abandoned++;
      });
    }
    await Promise.all(prompts.map(() => takeTime()));
    sendJson(response, 200, route(body));
    requests.answered += prompts.length;
  }

  const server = createServer({ keepAliveTimeout: 60_000 }, (request, response) => {
    const chunks: Buffer[] = [];
    request.on("data", (chunk) => chunks.push(chunk));
    request.on("end", () =>
      answer(request, response, Buffer.concat(chunks).toString()).catch((error) =>
        error instanceof HttpError
          ? sendJson(response, error.status, error.body)
          : sendJson(response, 500, { error: String(error) }),
      ),
    );
  });
  const listen = (port: number) =>
    once(server.listen({ port, host: "127.0.0.1", backlog: 4096 }), "listening");
  const close = () => new Promise<void>((done) => server.close(() => done()).closeAllConnections());
  await listen(options.port ?? 0);
  const { port } = server.address() as AddressInfo;
  const path = dialect === "azure" ? `/openai/deployments/${engine.models[0]}?api-version=2024-10-21` : "";

  return {
    url: `http://127.0.0.1:${port}${path}`,
    port,
    /** The first of the served models. */
    model: engine.models[0]!,
    requests,
    close,
    down: close,
    up: async () => void (await listen(port)),
    fail: (fault: Fault) => void faults.push({ ...fault }),
    /** Ends every fault. */
    heal() {
      faults = [];
    },
    setLatency(ms: number) {
      latencyMs = ms;
    },
    /** Serves other weights under the same names. */
    changeIdentity: () => void engine.revision++,
  };
}

function promptsIn(body: any): string[] {
  if (body.messages) return [promptText(body.messages)];
  return promptsOf(body.prompt ?? body.inputs ?? body.input_ids ?? "").map(textOf);
}

function sendJson(response: ServerResponse, status: number, body: unknown, headers = {}) {
  const text = typeof body === "string" ? body : JSON.stringify(body);
  response.writeHead(status, {
    "content-type": "application/json",
    "content-length": Buffer.byteLength(text),
    ...headers,
  });
  response.end(text);
}

function commit(fault: Fault, response: ServerResponse, echo: string) {
  if (typeof fault.with === "number")
    sendJson(response, fault.with, fault.body ?? { error: { message: echo } }, fault.headers);
  else if (fault.with === "malformed") sendJson(response, 200, `{"choices": [${echo}`);
  else if (fault.with === "cut")
    response.writeHead(200, { "content-length": 100 }).write("{", () => response.destroy());
}
