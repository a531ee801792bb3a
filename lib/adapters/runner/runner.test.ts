import { spawn } from "node:child_process";
import { subscribe } from "node:diagnostics_channel";
import { once } from "node:events";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import os from "node:os";
import path from "node:path";
import { afterAll, expect, test, vi } from "vitest";
import { addedToken, tinyLlama, vocabularyOf, writeFiles } from "@/e2e/tiny-llama";
import { acquireRunner, prepareModel, stopRunners } from "./index";

const scratch = await mkdtemp(path.join(os.tmpdir(), "milbench-runner-"));
vi.stubEnv("MILBENCH_HOME", path.join(scratch, "home"));

afterAll(async () => {
  await stopRunners();
  await rm(scratch, { recursive: true });
});

async function prepare(files) {
  return (await prepareModel(await writeFiles(await mkdtemp(path.join(scratch, "model-")), files))).file;
}

async function call({ url, apiKey }, route, body?) {
  const headers = { authorization: `Bearer ${apiKey}` };
  const reply = await fetch(url + route, {
    headers,
    ...(body && { method: "POST", body: JSON.stringify(body) }),
  });
  return { status: reply.status, ...(await reply.json()) };
}

const gone = ({ url }) => vi.waitFor(() => expect(fetch(`${url}/health`)).rejects.toThrow(), 10_000);
const bytes = [...Buffer.from("Rotary positions matter more as the text grows longer.")];
const plainFile = await prepare(tinyLlama());
const plain = () => acquireRunner(plainFile);

const llama3 = { rope_type: "llama3", factor: 8, original_max_position_embeddings: 64 };
const tied = { tie_word_embeddings: true, rope_parameters: { rope_type: "default", rope_theta: 50 } };
const linear = { rope_scaling: { type: "linear", factor: 4 } };

// The expected values are those of transformers 5.17 in float32, for the same files.
test.each([
  [{}, [-5.597, -6.362, -5.149, -6.849]],
  [{ dtype: "BF16", sharded: true, config: tied }, [-6.333, -5.615, -8.228, -6.732]],
  [{ dtype: "F16", config: linear }, [-6.129, -5.495, -5.496, -6.304]],
  [{ config: { rope_theta: 500, rope_scaling: llama3 } }, [-5.885, -6.89, -5.182, -6.938]],
])("scores as transformers does with %j", async (options, expected) => {
  const runner = await acquireRunner(await prepare(tinyLlama(options)));
  const { logprobs } = await call(runner, "/score", { prompt: bytes, from: bytes.length - 4 });
  expect(logprobs).toEqual(expected.map((logprob) => expect.closeTo(logprob, 1)));
});

test("reports raw logprobs while sampling, which /score confirms", async () => {
  const runner = await plain();
  const request = { prompt: bytes, max_tokens: 12, temperature: 0.4, seed: 3, logprobs: 2 };
  const { content } = (await call(runner, "/v1/completions", request)).choices[0].logprobs;
  const scored = await call(runner, "/score", {
    prompt: [...bytes, ...content.map(({ id }) => id)],
    from: bytes.length,
  });
  expect(scored.logprobs).toEqual(content.map(({ logprob }) => expect.closeTo(logprob, 1)));
  expect(scored.greedy).toEqual(content.map(({ id, top_logprobs }) => id === top_logprobs[0].id));
  expect(new Set(scored.greedy).size).toBe(2);
});

test("spells every token exactly, parts of characters included", async () => {
  const request = { prompt: "x", max_tokens: 1, logprobs: 288 };
  const [{ top_logprobs }] = (await call(await plain(), "/v1/completions", request)).choices[0].logprobs
    .content;
  const byId = top_logprobs.toSorted((a, b) => a.id - b.id);
  expect(byId.slice(0, 256).map((entry) => entry.bytes)).toEqual(
    Array.from({ length: 256 }, (_, byte) => [byte]),
  );
  expect(byId.slice(256, 262).map(({ token }) => token)).toEqual([" t", "12", " ,", "", "", ""]);
  expect(byId.reduce((sum, { logprob }) => sum + Math.exp(logprob), 0)).toBeCloseTo(1, 4);
});

test("fills the context but never cuts a prompt", async () => {
  const runner = await plain();
  const ask = (length) => call(runner, "/v1/completions", { prompt: Array(length).fill(65), temperature: 0 });
  expect(await ask(255)).toMatchObject({
    choices: [{ finish_reason: "length" }],
    usage: { total_tokens: 256 },
  });
  const refusal = {
    status: 400,
    error: { type: "exceed_context_size_error", n_prompt_tokens: 256, n_ctx: 256 },
  };
  expect(await ask(256)).toMatchObject(refusal);
  expect(await call(runner, "/score", { prompt: Array(256).fill(65), from: 1 })).toMatchObject(refusal);
});

test.each([
  ["/v1/completions", { prompt: "" }, /empty/],
  ["/v1/completions", { prompt: [288] }, /invalid tokens/],
  ["/v1/completions", { prompt: "a", logit_bias: [[1, 100]] }, /logit_bias.*does not support/],
  ["/score", { prompt: [1, 2], from: 2 }, /from: must be an index/],
  ["/v1/chat/completions", { messages: [{ role: "user", content: "Hi" }] }, /no chat template/],
])("refuses %s %j", async (route, body, message) => {
  const reply = await call(await plain(), route, body);
  expect(reply).toMatchObject({ status: 400, error: { message: expect.stringMatching(message) } });
});

test("answers only /health without the key", async () => {
  const stranger = { ...(await plain()), apiKey: "wrong" };
  expect((await call(stranger, "/props")).status).toBe(401);
  expect((await call(stranger, "/health")).status).toBe("ok");
});

test("tokenizes with a SentencePiece vocabulary, and adds its opening token once", async () => {
  const byteTokens = Array.from(
    { length: 256 },
    (_, byte) => `<0x${byte.toString(16).toUpperCase().padStart(2, "0")}>`,
  );
  const vocab = vocabularyOf(["<unk>", "<s>", "</s>", ...byteTokens, "▁", "t", "h", "e", "th", "he", "▁t"]);
  const normalizers = [
    { type: "Prepend", prepend: "▁" },
    { type: "Replace", pattern: { String: " " }, content: "▁" },
  ];
  const tokenizer = {
    added_tokens: [addedToken(1, "<s>"), addedToken(2, "</s>")],
    normalizer: { type: "Sequence", normalizers },
    pre_tokenizer: null,
    model: { type: "BPE", byte_fallback: true, unk_token: "<unk>", vocab, merges: ["h e", "t h", "▁ t"] },
  };
  const settings = JSON.stringify({ bos_token: "<s>", eos_token: "</s>", add_bos_token: true });
  const runner = await acquireRunner(
    await prepare({ ...tinyLlama({ tokenizer }), "tokenizer_config.json": settings }),
  );
  for (const content of ["the", "<s>the"]) {
    const { tokens } = await call(runner, "/tokenize", { content, add_special: true });
    expect(tokens).toEqual([1, vocab["▁t"], vocab.he]);
  }
});

test("refuses a conversion whose tokens differ from the original's", async () => {
  const added_tokens = [addedToken(259, "<s>"), { ...addedToken(260, "</s>"), rstrip: true }];
  await expect(acquireRunner(await prepare(tinyLlama({ tokenizer: { added_tokens } })))).rejects.toThrow(
    /splits text differently/,
  );
});

test("explains a file that is cut short, and serves new weights under a new identity", async () => {
  const file = path.join(scratch, "own.gguf");
  const whole = await readFile(plainFile);
  const identityWith = async (content) => {
    await rm(file, { force: true });
    await writeFile(file, content);
    return (await call(await acquireRunner(file), "/props")).model_path;
  };
  await expect(identityWith(whole.subarray(0, -5000))).rejects.toThrow(/cannot load own/);
  expect(await identityWith(whole)).not.toBe(await identityWith(whole.with(-2, 1)));
});

test("shares one child, replaces it when it dies, and stops it once it is idle", async () => {
  await stopRunners();
  const children = [];
  subscribe("child_process", (started) => children.push(started.process));
  const [first, second] = await Promise.all([plain(), plain()]);
  expect(second.url).toBe(first.url);
  expect(children).toHaveLength(1);
  children[0].kill("SIGKILL");
  await vi.waitFor(async () => {
    const lease = await plain();
    lease.release();
    expect(lease.apiKey).not.toBe(first.apiKey);
  }, 30_000);

  const leases = [await plain(), await plain()];
  const idleAfter = (lease) => {
    vi.useFakeTimers();
    lease.release();
    lease.release();
    vi.advanceTimersByTime(10 * 60_000).useRealTimers();
  };
  idleAfter(leases[0]);
  expect(children[1].killed).toBe(false);
  idleAfter(leases[1]);
  await gone(leases[1]);
});

test("ends with its parent, even one that is killed", async () => {
  const script = `import("./lib/adapters/runner/index.ts")
    .then(({ acquireRunner }) => acquireRunner(process.argv[1]))
    .then(({ url }) => setInterval(() => process.send({ url }), 50))`;
  const parent = spawn(process.execPath, ["--import", "tsx", "-e", script, plainFile], {
    stdio: ["ignore", "inherit", "inherit", "ipc"],
  });
  const [runner] = await once(parent, "message");
  expect((await fetch(`${runner.url}/health`)).status).toBe(200);
  parent.kill("SIGKILL");
  await gone(runner);
});
