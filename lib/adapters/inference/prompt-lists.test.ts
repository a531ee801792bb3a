import { expect, onTestFinished, test, vi } from "vitest";
import { expectedTopTokens, startModelServer } from "@/e2e/servers/model-server";
import { connectModel, probeModel } from "./index";
import { inLists } from "./prompt-lists";

const PROMPTS = Array.from({ length: 400 }, (_, number) => `Question ${number}?`);

async function connect(options = {}) {
  const server = await startModelServer(options);
  onTestFinished(server.close);
  const endpoint = { url: server.url, apiKey: null, cleared: true };
  const profile = await probeModel(endpoint, server.model);
  Object.assign(server.requests, { count: 0, lists: 0, peak: 0 });
  return {
    server,
    profile,
    client: connectModel(endpoint, server.model, profile, { sensitivity: "public" }),
  };
}

/** Asks in 16 lanes, on a clock by which each reply takes `replyMs`. */
async function askAll(ask, replyMs = 0) {
  let now = 0;
  const clock = vi.spyOn(performance, "now").mockImplementation(() => now);
  const replies = [];
  const waiting = PROMPTS.entries();
  const lane = async () => {
    for (const [place, prompt] of waiting) {
      replies[place] = await ask(prompt).catch((error) => error.kind);
      now += replyMs;
    }
  };
  await Promise.all(Array.from({ length: 16 }, lane)).finally(() => clock.mockRestore());
  return replies;
}

const expected = PROMPTS.map((prompt) => expectedTopTokens(prompt).slice(0, 5));

test.each(["vllm", "sglang", "generic"])("%s gets lists, within the caller's limit", async (dialect) => {
  const { server, client } = await connect({ dialect, latencyMs: 1 });
  expect(await askAll((prompt) => client.topTokens(prompt, 5))).toEqual(expected);
  expect(server.requests.count).toBe(400);
  expect(server.requests.lists).toBeGreaterThan(20);
  expect(server.requests.peak).toBeLessThanOrEqual(16);
});

test.each(["llama.cpp", "tgi", "ollama", "canned"])("%s is not found to take lists", async (dialect) => {
  expect((await connect({ dialect })).profile.promptLists).toBe(false);
});

test("a slow server, and one that writes long replies, get no lists", async () => {
  const { server, client } = await connect({ reply: () => "A reply of several words." });
  await askAll((prompt) => client.topTokens(prompt, 5), 2);
  await askAll((prompt) => client.generate(prompt, { maxTokens: 20, temperature: 0, stop: [] }));
  expect(server.requests).toMatchObject({ count: 800, lists: 0 });
});

test.each([
  [400, "rejected"],
  [500, "faulty"],
])("a prompt that fails its list with %i fails alone", async (status, kind) => {
  const { server, client } = await connect();
  server.fail({ with: status, when: (prompt) => prompt === PROMPTS[300] });
  expect(await askAll((prompt) => client.topTokens(prompt, 5))).toEqual(expected.with(300, kind));
  expect(server.requests.count).toBeGreaterThan(status === 400 ? 400 : 402);
});

test("lists shrink to a server's cap, and never mix settings", async () => {
  const lengths = [];
  const reply = (prompt, { top }) => ({ text: "A", reasoning: `${prompt} ${top}` });
  const complete = inLists(
    async (prompt, ask) => reply(prompt, ask),
    async (prompts, ask) => {
      lengths.push(prompts.length);
      if (prompts.length > 2) throw new Error("Too many prompts");
      return prompts.map((prompt) => reply(prompt, ask));
    },
  );
  for (let round = 0; round < 5; round++) {
    const replies = await askAll((prompt) => complete(prompt, { top: prompt.length }));
    expect(replies).toEqual(PROMPTS.map((prompt) => reply(prompt, { top: prompt.length })));
  }
  expect(lengths.filter((length) => length > 2).length).toBeLessThan(12);
  expect(lengths.at(-1)).toBe(2);
});
