import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { freePort } from "@/e2e/support/free-port";
import { downloadModel } from "@/lib/adapters/runner/download-model";
import { programPath } from "@/lib/platform/program";
import type { Target } from "./clients";

export const SMALL_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct";
export const smallModelFolder = () => downloadModel(SMALL_MODEL, {});

/** The test server, in a process of its own, answering at once unless `options` say otherwise. */
export async function withInstantServer<Result>(
  work: (target: Target) => Promise<Result>,
  options = {},
): Promise<Result> {
  const main = programPath("e2e", "servers", "model-server-main.ts");
  const server = spawn(process.execPath, ["--import", "tsx", main, JSON.stringify(options)], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  try {
    const [url] = await once(server.stdout, "data");
    return await work({ url: String(url).trim(), model: "test-model" });
  } finally {
    server.kill();
  }
}

/** Runs `work` against a fresh llama-server at its defaults, and counts the prompt tokens that it computed. */
export async function withLlamaServer<Result>(
  program: string,
  gguf: string,
  work: (target: Target) => Promise<Result>,
) {
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const args = ["-m", gguf, "--port", String(port), "--alias", "bench", "--metrics"];
  const server = spawn(program, args, { stdio: "ignore" });
  try {
    await once(server, "spawn");
    while (!(await fetch(`${url}/health`).catch(() => undefined))?.ok) {
      if (server.exitCode !== null) throw new Error(`${program} ended with ${server.exitCode}.`);
      await sleep(100);
    }
    const result = await work({ url, model: "bench" });
    const metrics = await (await fetch(`${url}/metrics`)).text();
    return { ...result, tokens: Number(metrics.match(/^llamacpp:prompt_tokens_total (\S+)/m)?.[1]) };
  } finally {
    server.kill();
  }
}
