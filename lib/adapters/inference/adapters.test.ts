import { inspect } from "node:util";
import { afterEach, describe, expect, test } from "vitest";
import {
  expectedAnswer,
  expectedLogprob,
  expectedTopTokens,
  promptText,
  startModelServer,
} from "@/e2e/servers/model-server";
import { REASONING } from "@/e2e/servers/model-server-engine";
import { pieces } from "@/e2e/servers/model-server-model";
import { connectModel, listServerModels, probeModel, readIdentity } from "./index";

const TEXT = "Which echelon is above a company?\nA. Squad\nB. Battalion\nAnswer:";
const CHAT = [
  { role: "system", content: "Be brief." },
  { role: "user", content: TEXT },
];
const KEY = "sk-very/secret";
const GREEDY = { maxTokens: 40, temperature: 0, topP: 1, stop: [] };

const FAMILIES = [
  { dialect: "vllm", top: 20, continuations: "prompt-logprobs", template: true },
  { dialect: "sglang", top: 20, continuations: "prompt-logprobs" },
  { dialect: "llama.cpp", top: 20, continuations: "forced-tokens", template: true, slots: 4 },
  { dialect: "built-in", top: 20, continuations: "prompt-logprobs", template: true, slots: 4 },
  { dialect: "tgi", top: 5, continuations: "prompt-logprobs", template: true, alwaysThinks: true },
  { dialect: "ollama", top: 20, continuations: null, slots: 1 },
  { dialect: "openai", top: 20, continuations: null, chatOnly: true, bare: true, alwaysThinks: true },
  { dialect: "azure", top: 5, continuations: null, chatOnly: true, bare: true, alwaysThinks: true },
  {
    dialect: "generic",
    family: "openai",
    top: 20,
    continuations: "prompt-logprobs",
    bare: true,
    alwaysThinks: true,
  },
];

let server;
afterEach(() => server.close());

describe.each(FAMILIES)("$dialect", ({ dialect, family = dialect, top, continuations, ...has }) => {
  const prompts = has.chatOnly ? [CHAT] : [TEXT, CHAT];
  const contexts = continuations ? (has.template ? [TEXT, CHAT] : [TEXT]) : [];

  async function connect(options = {}, call = {}) {
    server = await startModelServer({ dialect, apiKey: KEY, contextLength: 200, record: true, ...options });
    const endpoint = { url: server.url, apiKey: KEY, cleared: true };
    const profile = await probeModel(endpoint, server.model);
    const client = connectModel(endpoint, server.model, profile, { sensitivity: "public", ...call });
    return { endpoint, profile, client };
  }

  /** Every way to send a prompt to this server. */
  const callsOf = (client, change = (prompt) => prompt) => [
    ...prompts.map((prompt) => () => client.topTokens(change(prompt), 5)),
    ...prompts.map((prompt) => () => client.generate(change(prompt), GREEDY)),
    ...contexts.map((context) => () => client.scoreContinuation(change(context), " B")),
  ];
  const failuresOf = (...args) =>
    Promise.all(
      callsOf(...args).map((call) =>
        call().then(
          () => "answered",
          (error) => error,
        ),
      ),
    );

  test("the probe finds what the server does", async () => {
    const { endpoint, profile } = await connect();
    expect(await listServerModels(endpoint)).toEqual([expect.stringMatching(/^test-model/)]);
    expect(profile).toMatchObject({
      family,
      completion: !has.chatOnly,
      chat: true,
      topTokens: { completion: has.chatOnly ? 0 : top, chat: top },
      continuations,
      chatContinuations: has.template ?? false,
      contextLength: has.bare ? null : 200,
      thinking: false,
      slots: has.slots ?? null,
    });
  });

  test("identity is read without running the model, and follows the weights", async () => {
    const { endpoint, profile } = await connect();
    const { count } = server.requests;
    expect(await readIdentity(endpoint, server.model, family)).toBe(profile.identity);
    server.changeIdentity();
    expect((await readIdentity(endpoint, server.model, family)) === profile.identity).toBe(has.bare ?? false);
    expect(server.requests.count).toBe(count);
  });

  test("top tokens come best first, from one request with the exact prompt", async () => {
    const { client } = await connect();
    for (const prompt of prompts) {
      server.requests.prompts.length = 0;
      expect(await client.topTokens(prompt, 5)).toEqual(expectedTopTokens(prompt).slice(0, 5));
      expect(server.requests.prompts).toEqual([promptText(prompt)]);
      expect(await client.topTokens(prompt, 50)).toHaveLength(top);
    }
  });

  test("tokenizers' marks are spelt out, and impossible tokens dropped", async () => {
    const tokens = [
      ["2", -0.25],
      ["ĠB", -1],
      ["▁C", -2],
      ["Ċ", -3],
      ["1", -9999],
    ];
    const { client } = await connect({
      topTokens: () => tokens.map(([token, logprob]) => ({ token, logprob })),
    });
    for (const prompt of prompts) {
      expect((await client.topTokens(prompt, 5)).map(({ token }) => token)).toEqual(["2", " B", " C", "\n"]);
    }
  });

  test.each(["", " \uFFFD", "\uFFFD"])("a first token of %j keeps its candidates", async (first) => {
    const odd = [{ token: first, logprob: -0.25 }, ...expectedTopTokens(TEXT)];
    const { client } = await connect({ topTokens: (prompt) => (prompt.includes(TEXT) ? odd : odd.slice(1)) });
    for (const prompt of prompts) expect(await client.topTokens(prompt, 5)).toEqual(odd.slice(0, 5));
  });

  test("missing logprobs are a failure, not an empty list", async () => {
    const { profile, client } = await connect({ logprobs: false });
    expect(profile.topTokens).toEqual({ completion: 0, chat: 0 });
    const stale = { ...profile, topTokens: { completion: 5, chat: 5 } };
    const hopeful = connectModel({ url: server.url, apiKey: KEY, cleared: true }, server.model, stale, {
      sensitivity: "public",
    });
    for (const one of [client, hopeful])
      await expect(one.topTokens(prompts[0], 5)).rejects.toThrow(/no logprobs/);
  });

  test("continuations are scored where the server can, and refused elsewhere", async () => {
    const { client } = await connect();
    for (const context of [TEXT, CHAT]) {
      if (!contexts.includes(context)) {
        await expect(client.scoreContinuation(context, " B")).rejects.toMatchObject({ kind: "rejected" });
        continue;
      }
      const best = ` ${expectedAnswer(context)}`;
      const greedy = (value) => (dialect === "tgi" ? null : value);
      expect(await client.scoreContinuation(context, best)).toEqual({ logprob: -0.5, greedy: greedy(true) });
      for (const choice of [" the whole battalion.", " caf\uFFFD é \uFFFD"]) {
        const logprob = expectedLogprob(context, choice);
        expect(await client.scoreContinuation(context, choice)).toEqual({ logprob, greedy: greedy(false) });
      }
    }
  });

  test.runIf(continuations)(
    "a context's trailing space belongs to the continuation, which must add a token",
    async () => {
      const { client } = await connect();
      expect((await client.scoreContinuation(`${TEXT} `, "B")).logprob).toBe(expectedLogprob(TEXT, " B"));
      await expect(client.scoreContinuation("bat", "talion")).rejects.toThrow(/adds no token/);
    },
  );

  test.runIf(["vllm", "sglang", "tgi", "generic"].includes(dialect))(
    "prompt logprobs that are silently absent are noticed",
    async () => {
      const { endpoint, profile } = await connect({ promptLogprobs: false });
      expect(profile.continuations).toBeNull();
      const hopeful = connectModel(
        endpoint,
        server.model,
        { ...profile, continuations },
        { sensitivity: "public" },
      );
      await expect(hopeful.scoreContinuation(TEXT, " B")).rejects.toMatchObject({ kind: "faulty" });
    },
  );

  test("tokens come without the special ones", async () => {
    const { client } = await connect();
    const tokens = await client.tokenize(TEXT);
    expect(tokens?.length).toBe(has.bare || dialect === "ollama" ? undefined : pieces(TEXT).length);
  });

  test("generation ends at the first of any number of stop strings, or at the limit", async () => {
    const { client } = await connect({ reply: () => "One, two; three. Four" });
    for (const prompt of prompts) {
      const generate = (settings) => client.generate(prompt, { ...GREEDY, ...settings });
      expect(await generate({})).toEqual({ text: "One, two; three. Four", reasoning: null, cutOff: false });
      expect(await generate({ maxTokens: 3, temperature: 0.7 })).toMatchObject({
        text: "One, two",
        cutOff: true,
      });
      expect(await generate({ stop: [".", "a", "b", "c", ";"] })).toMatchObject({
        text: "One, two",
        cutOff: false,
      });
      expect(server.requests.prompts.at(-1)).toBe(promptText(prompt));
    }
  });

  test.skipIf(has.bare)("a final assistant message is continued", async () => {
    const { client } = await connect({ reply: (prompt) => prompt.slice(-6) });
    const prefilled = [...CHAT, { role: "assistant", content: "I pick" }];
    expect((await client.generate(prefilled, GREEDY)).text).toBe("I pick");
  });

  test.each(["field", "tags"])(
    "reasoning in %s is set aside, and no stop fires inside it",
    async (thinking) => {
      const { endpoint, profile, client } = await connect({ thinking, reply: () => "B\n\nMore" });
      expect(profile.thinking).toBe(true);
      const unaware = connectModel(
        endpoint,
        server.model,
        { ...profile, thinking: false },
        { sensitivity: "public" },
      );
      for (const one of [client, unaware]) {
        expect(await one.generate(CHAT, { ...GREEDY, stop: ["\n\n"] })).toEqual({
          text: "B",
          reasoning: REASONING,
          cutOff: false,
        });
      }
      expect(await client.generate(CHAT, { ...GREEDY, maxTokens: 9 })).toMatchObject({
        text: "",
        cutOff: true,
      });
      if (has.alwaysThinks) expect(profile.topTokens.chat).toBe(0);
      else expect(await client.topTokens(CHAT, 5)).toEqual(expectedTopTokens(CHAT).slice(0, 5));
    },
  );

  test.runIf(has.template)("reasoning that the template opens is never taken for an answer", async () => {
    const { profile, client } = await connect({ thinking: "template", reply: () => "B" });
    expect(profile).toMatchObject({ thinking: true, topTokens: { chat: 0 }, chatContinuations: false });
    expect(await client.generate(CHAT, GREEDY)).toEqual({ text: "B", reasoning: REASONING, cutOff: false });
    expect(await client.generate(CHAT, { ...GREEDY, maxTokens: 8 })).toMatchObject({
      text: "",
      cutOff: true,
    });
  });

  test("a prompt that does not fit is too long at once, and never cut", async () => {
    const { client } = await connect();
    const long = "word ".repeat(300).trim();
    const lengthen = (prompt) => (prompt === TEXT ? long : [{ role: "user", content: long }]);
    const { count } = server.requests;
    await expect(client.topTokens(lengthen(prompts[0]), 5)).rejects.toMatchObject({ kind: "too_long" });
    expect(server.requests.count).toBe(count + 1);
    for (const failure of await failuresOf(client, lengthen)) expect(failure.kind).toBe("too_long");
  });

  test("passing faults are ridden out", async () => {
    const { client } = await connect();
    for (const fault of [500, "malformed", "cut"]) {
      server.fail({ with: fault, times: 2 });
      expect(await failuresOf(client)).toEqual(callsOf(client).map(() => "answered"));
    }
  });

  test("lasting faults have their kind, and never show the key", async () => {
    const { client } = await connect();
    for (const [fault, kind] of [
      [500, "faulty"],
      [400, "rejected"],
      [401, "unauthorized"],
    ]) {
      server.heal();
      server.fail({ with: fault });
      for (const failure of await failuresOf(client)) {
        expect(failure).toMatchObject({ name: "ModelFailure", kind });
        expect(failure.message.includes("with key [key]")).toBe(fault !== 401);
        expect(failure.message).not.toContain(KEY);
      }
    }
    await server.down();
    for (const failure of await failuresOf(client)) expect(failure.kind).toBe("unreachable");
  });

  test("close-hold text stays out of errors, and away from uncleared servers", async () => {
    const { endpoint, profile, client } = await connect({}, { sensitivity: "close-hold" });
    for (const fault of [400, "malformed"]) {
      server.heal();
      server.fail({ with: fault });
      for (const failure of await failuresOf(client)) {
        expect(failure.name).toBe("ModelFailure");
        expect(inspect(failure, { depth: null, showHidden: true })).not.toMatch(/echelon|secret/);
      }
    }
    const { all } = server.requests;
    const uncleared = connectModel({ ...endpoint, cleared: false }, server.model, profile, {
      sensitivity: "close-hold",
    });
    for (const failure of await failuresOf(uncleared)) expect(failure.code).toBe("forbidden");
    expect(server.requests.all).toBe(all);
  });

  test("an abort rejects every call with its reason", async () => {
    const controller = new AbortController();
    const { client } = await connect({}, { signal: controller.signal });
    server.fail({ with: "hang" });
    const reason = new Error("cancelled");
    setTimeout(() => controller.abort(reason), 50);
    for (const failure of [...(await failuresOf(client)), ...(await failuresOf(client))])
      expect(failure).toBe(reason);
  });
});
