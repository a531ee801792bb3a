import fs from "node:fs";
import path from "node:path";
import { gunzipSync } from "node:zlib";
import { scratchFolder } from "@/e2e/support/scratch";
import { programPath } from "@/lib/platform/program";
import { type Benchmark, type Finding, timeAndMemory } from "./benchmark";
import { measureCommand, type Target } from "./clients";
import { type Measured, measure, median } from "./measure";
import { withInstantServer } from "./servers";

const CHUNKS = 5000;
const WORDS = 110;
const BUSY_SERVER = { latencyMs: 200, slots: 64 };

function readPassages(data: string): string[] {
  const folder = path.join(data, "army-text");
  const texts = fs
    .readdirSync(folder)
    .map((file) => gunzipSync(fs.readFileSync(path.join(folder, file))).toString());
  // Dot leaders are not words, and would run a reply past its limit.
  const words = texts.join(" ").split(/(?:[\s\0<]|[._]{3,})+/);
  const stride = Math.min(WORDS, Math.floor((words.length - WORDS) / CHUNKS));
  return Array.from({ length: CHUNKS }, (_, at) => words.slice(at * stride, at * stride + WORDS).join(" "));
}

function writeJson(content: unknown): string {
  const file = path.join(scratchFolder(), "input.json");
  fs.writeFileSync(file, JSON.stringify(content));
  return file;
}

/** Stores the corpus, and gives a function that times a whole command on it, PostgreSQL's start included. */
async function prepareMilbench(passages: string[], { url, model }: Target) {
  const env = { MILBENCH_HOME: scratchFolder() };
  const store = [
    programPath("e2e", "support", "corpus-main.ts"),
    writeJson([passages.join("\n\n")]),
    "bench",
  ];
  await measure(process.execPath, ["--import", "tsx", ...store], env);
  return async () => {
    const args = [
      "synthesize",
      "bench",
      "--url",
      url,
      "--model",
      model,
      "--category",
      "summarization",
      "--json",
    ];
    const output = ["--name", `run-${Date.now()}`, "--out", path.join(scratchFolder(), "pairs.jsonl")];
    const run = await measureCommand([...args, ...output], env);
    const { accepted, usage } = JSON.parse(run.stdout);
    // The cheap checks turn down a few of the test server's pairs, which are then written again.
    if (usage.calls < 2 * CHUNKS || accepted < 0.98 * CHUNKS) {
      throw new Error(`MilBench accepted ${accepted} pairs from ${usage.calls} calls.`);
    }
    return { ...run, calls: usage.calls as number };
  };
}

async function curator(python: string, passages: string[], { url, model }: Target): Promise<Measured> {
  const folder = scratchFolder();
  const out = path.join(folder, "pairs.jsonl");
  const script = programPath("scripts", "bench", "curator.py");
  const run = await measure(python, [script, url, model, writeJson(passages), out], {
    ...{ CURATOR_CACHE_DIR: folder, HF_HOME: folder, CURATOR_VIEWER: "0", TELEMETRY_ENABLED: "false" },
    ...{ LITELLM_LOCAL_MODEL_COST_MAP: "True", HF_HUB_DISABLE_TELEMETRY: "1", HF_HUB_OFFLINE: "1" },
  });
  const rows = fs.readFileSync(out, "utf8").trim().split("\n").length;
  if (rows !== CHUNKS) throw new Error(`Curator wrote ${rows} of ${CHUNKS} rows.`);
  return run;
}

/** 10,000 calls to a server that answers at once: what is left is the pipeline's own cost. */
export const synthesis: Benchmark = (settings) =>
  withInstantServer(
    async (target) => {
      const passages = readPassages(settings.data);
      const milbench = await prepareMilbench(passages, target);
      const runs = { own: [] as Measured[], peer: [] as Measured[] };
      for (let round = 0; round < settings.runs; round++) {
        runs.own.push(await milbench());
        if (settings.curator) runs.peer.push(await curator(settings.curator, passages, target));
      }
      const findings: Finding[] = [{ what: "MilBench", measured: timeAndMemory(median(runs.own)) }];
      if (!settings.curator) return findings;
      const ratio = median(runs.own).seconds / median(runs.peer).seconds;
      return [
        ...findings,
        { what: "Curator, tuned", measured: timeAndMemory(median(runs.peer)) },
        {
          what: "MilBench's time over Curator's",
          measured: ratio.toFixed(2),
          target: "half",
          met: ratio <= 0.5,
        },
      ];
    },
    { writesPairs: true },
  );

/** The same job against a server that does not say how many slots it has. */
export const synthesisSlots: Benchmark = (settings) =>
  withInstantServer(
    async (target) => {
      const run = await (await prepareMilbench(readPassages(settings.data), target))();
      const busy = (run.calls * BUSY_SERVER.latencyMs) / 1000 / BUSY_SERVER.slots / run.seconds;
      return [
        { what: "MilBench", measured: timeAndMemory(run) },
        {
          what: "Slots busy, start to exit",
          measured: `${(100 * busy).toFixed(1)}%`,
          target: "93%",
          met: busy >= 0.93,
        },
      ];
    },
    { writesPairs: true, ...BUSY_SERVER },
  );
