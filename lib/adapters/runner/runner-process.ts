import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import type { Socket } from "node:net";
import { Refusal } from "@/lib/core/errors";
import { entryArguments } from "@/lib/platform/program";
import { ggufName, ggufParts } from "./gguf-parts";
import { contentDigest } from "./model-store";
import type { RunnerReport, RunnerSettings } from "./protocol";

export interface RunnerAddress {
  url: string;
  apiKey: string;
  model: string;
}

export interface RunnerProcess {
  ready: Promise<RunnerAddress>;
  ended: Promise<void>;
  /** The child holds nothing that needs saving, so it is simply killed. */
  stop(): Promise<void>;
}

const KEPT_LOG_CHARACTERS = 4000;

export function startRunnerProcess(file: string): RunnerProcess {
  const child = spawn(process.execPath, entryArguments("runner"), {
    stdio: ["ignore", "ignore", "pipe", "ipc"],
  });
  let log = "";
  child.stderr?.on("data", (chunk) => {
    log = `${log}${chunk}`.slice(-KEPT_LOG_CHARACTERS);
  });
  child.on("error", (error) => {
    log += error.message;
  });
  const ended = new Promise<void>((resolve) => child.once("close", () => resolve()));
  const reported = new Promise<RunnerReport>((resolve) => child.once("message", resolve));
  const handles = [child, child.channel, child.stderr as Socket | null];

  function stop() {
    for (const handle of handles) handle?.ref();
    child.kill("SIGKILL");
    return ended;
  }

  async function start(): Promise<RunnerAddress> {
    const model = ggufName(file);
    const apiKey = randomBytes(24).toString("base64url");
    const settings: RunnerSettings = { file, model, apiKey, digest: await contentDigest(ggufParts(file)) };
    child.send(settings);
    const report = await Promise.race([reported, ended]);
    if (!report) {
      const fix = "Check that this machine has enough free memory for it, and that the file is whole.";
      const message = `The built-in runner stopped while loading ${model} (${child.signalCode ?? `exit code ${child.exitCode}`}).`;
      throw new Refusal("unavailable", `${message} ${fix}`, { cause: log });
    }
    if ("code" in report) throw new Refusal(report.code, report.message, { cause: log });
    // An idle runner does not keep this process alive; it follows it out.
    for (const handle of handles) handle?.unref();
    return { url: `http://127.0.0.1:${report.port}`, apiKey, model };
  }

  const ready = start().catch(async (error: unknown) => {
    await stop();
    throw error;
  });
  return { ready, ended, stop };
}
