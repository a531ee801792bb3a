import { once } from "node:events";
import { createServer } from "node:http";
import { expect, onTestFinished, test, vi } from "vitest";
import { expectedLogprob, startModelServer } from "@/e2e/servers/model-server";
import { connectModel, listServerModels, probeModel, readIdentity } from "./index";

const CHAT = [{ role: "user", content: "Hello" }];
const GREEDY = { maxTokens: 8, temperature: 0, stop: [] };
const at = (url, apiKey = null) => ({ url, apiKey, cleared: false });

async function start(options) {
  const server = await startModelServer(options);
  onTestFinished(server.close);
  return server;
}

async function stub(handler) {
  const server = createServer(handler);
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return at(`http://127.0.0.1:${server.address().port}`);
}

async function clientOf(endpoint, model, options = {}) {
  return connectModel(endpoint, model, await probeModel(endpoint, model), {
    sensitivity: "public",
    ...options,
  });
}

test.each([
  ["/v1/chat/completions", { completion: true, chat: false, continuations: "prompt-logprobs" }],
  ["/v1/completions", { completion: false, chat: true, continuations: null }],
])("a server with no list of models and no %s is usable", async (missing, found) => {
  const { url } = await start({ dialect: "generic", without: ["/v1/models", missing] });
  expect(await listServerModels(at(url))).toEqual([]);
  expect(await probeModel(at(`${url}/v1/`), "any")).toMatchObject({
    family: "openai",
    identity: "any",
    ...found,
  });
  const client = await clientOf(at(url), "any");
  await expect(client.topTokens(found.chat ? "text" : CHAT, 5)).rejects.toThrow(/Turn chat mode/);
});

test("a canned reply gives top tokens and text, but is not taken for prompt logprobs", async () => {
  const { url } = await start({ dialect: "canned" });
  expect(await probeModel(at(url), "any")).toMatchObject({
    topTokens: { completion: 5, chat: 5 },
    continuations: null,
  });
  expect((await (await clientOf(at(url), "any")).generate(CHAT, GREEDY)).text).toBe(" A");
});

test.each(["someone", "vllm", "sglang", "llamacpp"])(
  "one reply to every POST fools no part of the probe, under the name %s",
  async (owned_by) => {
    const logprobs = { tokens: [" A"], token_logprobs: [-1], top_logprobs: [{ " A": -1, " B": -2 }] };
    const completion = {
      choices: [{ text: " A", logprobs }],
      usage: { prompt_tokens: 1, completion_tokens: 0 },
    };
    const endpoint = await stub((request, response) =>
      response.end(JSON.stringify(request.method === "GET" ? { data: [{ id: "m", owned_by }] } : completion)),
    );
    expect(await probeModel(endpoint, "m")).toMatchObject({
      completion: true,
      chat: false,
      continuations: null,
    });
  },
);

test.each(["vllm", "sglang"])(
  "%s behind a gateway without /tokenize scores by echoing text",
  async (dialect) => {
    const server = await start({ dialect, without: ["/tokenize"] });
    const client = await clientOf(at(server.url), server.model);
    expect(await client.tokenize("text")).toBeNull();
    expect((await client.scoreContinuation("Say:", " two words")).logprob).toBe(
      expectedLogprob("Say:", " two words"),
    );
  },
);

test.each(["llama.cpp", "ollama", "tgi"])("%s is known by its own routes", async (dialect) => {
  const server = await start({ dialect, without: ["/v1/models"] });
  expect((await probeModel(at(server.url), server.model)).family).toBe(dialect);
});

test("SGLang's native route is told of the adapter", async () => {
  const answer = (_prompt, model) => (model === "base:tuned" ? "B" : "A");
  const { url } = await start({ dialect: "sglang", models: ["base", "base:tuned"], answer });
  expect((await (await clientOf(at(url), "base:tuned")).scoreContinuation("Say:", " B")).greedy).toBe(true);
});

test("a hosted reasoning model is asked without the fields that it refuses", async () => {
  const { url } = await start({ dialect: "openai", models: ["o3"], reply: () => "B. More" });
  expect(await probeModel(at(url), "o3")).toMatchObject({
    thinking: true,
    topTokens: { chat: 0 },
    refusedFields: ["max_tokens", "temperature"],
  });
  expect((await (await clientOf(at(url), "o3")).generate(CHAT, { ...GREEDY, stop: ["."] })).text).toBe("B");
});

test("a local model that is named like a hosted one keeps its settings", async () => {
  const server = await start({ models: ["o3-local"], record: true });
  const messages = [{ role: "system", content: "Be brief." }, ...CHAT];
  await (await clientOf(at(server.url), server.model)).generate(messages, GREEDY);
  expect(server.requests.bodies.at(-1)).toMatchObject({ messages, temperature: 0, max_tokens: 8 });
});

test("a key in the environment is never sent", async () => {
  vi.stubEnv("OPENAI_API_KEY", "sk-elsewhere");
  onTestFinished(vi.unstubAllEnvs);
  const seen = new Set();
  const endpoint = await stub((request, response) => {
    seen.add(request.headers.authorization);
    response.end(JSON.stringify({ choices: [{ message: { content: "Hi" } }] }));
  });
  expect((await (await clientOf(endpoint, "m")).generate(CHAT, GREEDY)).text).toBe("Hi");
  expect([...seen]).toEqual([undefined]);
});

test.each(["vllm", "sglang", "llama.cpp", "ollama", "tgi", "openai", "azure", "generic"])(
  "%s: an unknown name lists the served ones, and a wrong key is named",
  async (dialect) => {
    const { url } = await start({ dialect, apiKey: "right" });
    await expect(probeModel(at(url, "right"), "other")).rejects.toThrow(
      /no model named "other". It serves: test-model/,
    );
    await expect(probeModel(at(url, "wrong"), "test-model")).rejects.toThrow(/refused the API key/);
    await expect(probeModel(at(url), "test-model")).rejects.toThrow(/needs an API key/);
  },
);

test("Ollama's cloud models are not offered", async () => {
  const { url } = await start({ dialect: "ollama", models: ["local", "big:cloud"] });
  expect(await listServerModels(at(url))).toEqual(["local:latest"]);
  await expect(probeModel(at(url), "big:cloud")).rejects.toThrow(/no model named/);
});

test("an Ollama too old to keep a prompt whole is refused", async () => {
  const replies = {
    "/api/tags": { models: [{ name: "m", digest: "d" }] },
    "/api/version": { version: "0.9.6" },
  };
  const endpoint = await stub(({ url }, response) => response.end(JSON.stringify(replies[url] ?? {})));
  await expect(probeModel(endpoint, "m")).rejects.toThrow(/Upgrade it/);
});

test("a server that fails text prompts is not mistaken for a chat-only one", async () => {
  const server = await start({});
  server.fail({ with: 500, when: (prompt) => !prompt.startsWith("[user]") });
  await expect(probeModel(at(server.url), server.model)).rejects.toMatchObject({ kind: "faulty" });
});

test.each([
  ["a web page", (_, response) => response.end("<!doctype html><p>Sign in"), /a web page, not JSON/],
  ["another service", (_, response) => response.writeHead(404).end("nope"), /not as a model server/],
  ["a loading model", (_, response) => response.writeHead(503).end("{}"), /may still be loading/],
])("%s is named as the cause", async (_, handler, message) => {
  const endpoint = await stub(handler);
  await Promise.all(
    [probeModel(endpoint, "m"), listServerModels(endpoint)].map((call) =>
      expect(call).rejects.toThrow(message),
    ),
  );
});

test("a stopped server has no identity", async () => {
  const server = await start({ dialect: "generic" });
  await server.down();
  await expect(readIdentity(at(server.url), server.model, "openai")).rejects.toThrow(/nothing is listening/);
});

test("a busy server slows its callers down and fails none of them", async () => {
  const server = await start({ capacity: 4, latencyMs: 2 });
  const onOverload = vi.fn();
  const client = await clientOf(at(server.url), server.model, { onOverload });
  const answers = await Promise.all(
    Array.from({ length: 24 }, (_, n) => client.topTokens(`Question ${n}`, 5)),
  );
  expect(answers.map((top) => top.length)).toEqual(Array(24).fill(5));
  expect(onOverload).toHaveBeenCalled();
});

test("a server that never answers is unreachable", async () => {
  const server = await start({});
  const client = await clientOf(at(server.url), server.model, { timeoutMs: 50 });
  server.fail({ with: "hang" });
  await expect(client.topTokens("text", 5)).rejects.toMatchObject({
    kind: "unreachable",
    message: expect.stringMatching(/in time/),
  });
});

test("a server that refuses the probe is said to have refused a test prompt", async () => {
  const server = await start({ dialect: "generic" });
  server.fail({ with: 400, when: () => true, body: { error: "off topic" } });
  await expect(probeModel(at(server.url), server.model)).rejects.toThrow(/^The test prompt .*off topic$/);
});
