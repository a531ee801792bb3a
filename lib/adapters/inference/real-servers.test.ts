import { expect, test } from "vitest";
import { connectModel, listServerModels, probeModel } from "./index";

// Runs against the servers named in MILBENCH_TEST_SERVERS, each serving SmolLM2-135M-Instruct in float32.
const urls = process.env.MILBENCH_TEST_SERVERS?.split(",") ?? [""];

const FRANCE = "The capital of France is";
const GREEDY = { maxTokens: 12, temperature: 0, stop: [] };

test.runIf(urls[0]).each(urls)("the real model is served correctly %s", async (url) => {
  const endpoint = { url, apiKey: process.env.MILBENCH_TEST_KEY ?? null, cleared: false };
  const [model] = await listServerModels(endpoint);
  const profile = await probeModel(endpoint, model);
  const client = connectModel(endpoint, model, profile, { sensitivity: "public" });
  expect(profile).toMatchObject({ completion: true, chat: true, thinking: false });

  const [best] = await client.topTokens(FRANCE, 5);
  expect(best).toEqual({ token: " Paris", logprob: expect.closeTo(-0.756, 1) });
  const question = { role: "user", content: "What is the capital of France?" };
  expect((await client.generate([question], GREEDY)).text).toContain("Paris");
  const prefilled = [question, { role: "assistant", content: FRANCE }];
  expect((await client.generate(prefilled, { ...GREEDY, stop: ["."] })).text).toBe(" Paris");

  const long = "word ".repeat(profile.contextLength + 1);
  for (const prompt of [long, [{ role: "user", content: long }]]) {
    await expect(client.topTokens(prompt, 5)).rejects.toMatchObject({ kind: "too_long" });
  }

  const turn = "<|im_start|>user\nSay yes.<|im_end|>\n<|im_start|>assistant\nYes.<|im_end|>\n";
  const [endOfText] = await client.topTokens(`${turn}${turn}${turn.slice(0, -11)}`, 5);
  expect(["", "<|im_end|>"]).toContain(endOfText.token);
  const [partOfCharacter] = await client.topTokens("a 🦒\nb 🦒\nc 🦒\nd 🦒\ne 🦒\nf", 5);
  expect(partOfCharacter.token).toMatch(/^ \uFFFD*$/);

  if (!profile.continuations) return;
  expect(await client.scoreContinuation(FRANCE, " Paris")).toEqual({
    logprob: expect.closeTo(best.logprob, 1),
    greedy: true,
  });
  expect((await client.scoreContinuation(FRANCE, " a large city on the Seine.")).logprob).toBeCloseTo(
    -20.11,
    1,
  );
  expect((await client.scoreContinuation(FRANCE, " 🦒 東京")).logprob).toBeCloseTo(-47.07, 1);
});
