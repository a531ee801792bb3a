import { describe, expect, onTestFinished, test, vi } from "vitest";
import { startModelServer } from "@/e2e/servers/model-server";
import { probeModel, streamReply } from "./index";

const REPLY = "Über 9 000 😀\n\nand more to come";
const MESSAGES = [{ role: "user", content: "Hello" }];

async function serving(options) {
  const server = await startModelServer({ reply: () => REPLY, record: true, ...options });
  onTestFinished(server.close);
  const endpoint = { url: server.url, apiKey: null, cleared: false };
  const served = { endpoint, servedName: server.model, profile: await probeModel(endpoint, server.model) };
  async function read(prompt = MESSAGES, sensitivity = "public") {
    const pieces = [];
    const settings = { maxTokens: 100, temperature: 0.5, stop: [] };
    for await (const piece of streamReply(served, prompt, settings, { sensitivity })) pieces.push(piece);
    const joined = (field) => pieces.map((piece) => piece[field]).join("");
    return { text: joined("text"), reasoning: joined("reasoning"), count: pieces.length };
  }
  return { server, served, read };
}

describe.each(["vllm", "sglang", "llama.cpp", "ollama", "tgi", "openai", "azure"])("%s", (dialect) => {
  test("streams a reply in pieces, and never takes a broken stream for a whole one", async () => {
    const { server, read } = await serving({ dialect });
    const { text, count } = await read();
    expect(text).toBe(REPLY);
    expect(count).toBeGreaterThan(8);
    for (const fault of ["stream-error", "stream-end"]) {
      server.fail({ with: fault, times: 1 });
      await expect(read()).rejects.toMatchObject({ kind: "faulty" });
    }
  });

  test("an abort closes the request, and a server that goes away is a failure", async () => {
    const { server, served } = await serving({ dialect, tokenMs: 20 });
    async function interrupt(how, signal) {
      const settings = { maxTokens: 100, temperature: 0, stop: [] };
      for await (const _ of streamReply(served, MESSAGES, settings, { sensitivity: "public", signal })) how();
    }
    const stopper = new AbortController();
    await expect(interrupt(() => stopper.abort(), stopper.signal)).rejects.toMatchObject({
      name: "AbortError",
    });
    await vi.waitFor(() => expect(server.requests.abandoned).toBe(1));
    await expect(interrupt(server.down)).rejects.toMatchObject({ name: "ModelFailure" });
  });

  test("reports a prompt that does not fit, and sends nothing close-hold uncleared", async () => {
    const { server, read } = await serving({ dialect, contextLength: 2000 });
    await expect(read([{ role: "user", content: "long ".repeat(3000) }])).rejects.toMatchObject({
      kind: "too_long",
    });
    const before = server.requests.all;
    await expect(read(MESSAGES, "close-hold")).rejects.toMatchObject({ code: "forbidden" });
    expect(server.requests.all).toBe(before);
  });
});

test.each(["vllm", "llama.cpp", "ollama"])(
  "%s streams reasoning apart, and an exact text prompt",
  async (dialect) => {
    const { server, read } = await serving({ dialect, thinking: "field" });
    expect((await read()).reasoning).toContain("A is tempting.");
    expect((await read("Once upon")).text).toBe(REPLY);
    expect(server.requests.bodies.at(-1).prompt).toBe("Once upon");
  },
);
