import fs from "node:fs";
import path from "node:path";
import { z } from "zod";
import { builtProduct } from "@/e2e/support/built-product";
import { reply } from "@/lib/core/scoring/reply";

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
  const { home, cli, close } = builtProduct();

  async function evaluate(flags: string[]): Promise<Evaluated> {
    const file = path.join(home, "samples.jsonl");
    const printed = await cli("eval", "--json", "--no-chat", "--samples", file, ...flags);
    const lines = fs.readFileSync(file, "utf8").trimEnd().split("\n");
    const samples = lines.map((line) => sample.parse(JSON.parse(line)));
    return { samples, results: z.array(result).parse(JSON.parse(printed).results) };
  }

  return { evaluate, close };
}

export type MilBench = ReturnType<typeof openMilBench>;
