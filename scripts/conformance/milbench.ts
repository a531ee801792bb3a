import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { text } from "node:stream/consumers";
import { z } from "zod";
import { reply } from "@/lib/core/scoring/reply";

const LAUNCHER = path.join(import.meta.dirname, "..", "milbench.mjs");

const sample = z.object({
  task: z.string(),
  index: z.int(),
  prompt: z.string(),
  continuations: z.array(z.string()).default([]),
  answer: z.string().nullable(),
  reply,
  metrics: z.record(z.string(), z.number()),
});
const result = z.object({
  task: z.string(),
  metric: z.string(),
  value: z.number(),
  stderr: z.number().nullable(),
});

export type Sample = z.infer<typeof sample>;
export type Evaluated = { samples: Sample[]; results: z.infer<typeof result>[] };

/** The built command line on a data folder of its own. `close` deletes that folder. */
export function openMilBench() {
  const home = fs.mkdtempSync(path.join(os.tmpdir(), "milbench-conformance-"));
  // Started by root, PostgreSQL runs as another user, who must be able to enter.
  fs.chmodSync(home, 0o711);
  const { DATABASE_URL: _, MILBENCH_URL: __, ...inherited } = process.env;

  async function evaluate(flags: string[]): Promise<Evaluated> {
    const file = path.join(home, "samples.jsonl");
    const child = spawn(
      process.execPath,
      [LAUNCHER, "eval", "--json", "--no-chat", "--samples", file, ...flags],
      {
        env: { ...inherited, MILBENCH_HOME: home },
      },
    );
    const [printed, said, [code]] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      once(child, "close"),
    ]);
    if (code !== 0) throw new Error(`milbench eval ${flags.join(" ")} failed:\n${said.slice(-2000)}`);
    const lines = fs.readFileSync(file, "utf8").trimEnd().split("\n");
    const samples = lines.map((line) => sample.parse(JSON.parse(line)));
    return { samples, results: z.array(result).parse(JSON.parse(printed).results) };
  }

  return { evaluate, close: () => fs.rmSync(home, { recursive: true, force: true }) };
}

export type MilBench = ReturnType<typeof openMilBench>;
