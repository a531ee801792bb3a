import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { z } from "zod";
import { sha256 } from "@/lib/core/text/sha256";

const harnessRow = z.object({
  task: z.string(),
  index: z.int(),
  contexts: z.array(z.string()),
  continuations: z.array(z.string()),
  logprobs: z.array(z.number()),
  text: z.string().nullable(),
  /** What each filter pipeline reads in the text. */
  extracted: z.record(z.string(), z.string()),
  metrics: z.record(z.string(), z.number()),
});
const harnessRun = z.object({ rows: z.array(harnessRow), results: z.record(z.string(), z.unknown()) });

export type HarnessRow = z.infer<typeof harnessRow>;
export type Harness = ReturnType<typeof openHarness>;

const LOCATE = `
import importlib.metadata as m, importlib.util as u
print(m.version("lm_eval"), u.find_spec("lm_eval").submodule_search_locations[0], sep="\\n")`;

const DOWNLOAD = `
import sys, huggingface_hub
print(huggingface_hub.snapshot_download(sys.argv[1], allow_patterns=["*.json", "*.txt", "model*.safetensors"]))`;

const WIDEN = `
import pathlib, shutil, sys, safetensors.torch as weights
source, target = map(pathlib.Path, sys.argv[1:])
draft = target.with_suffix(".partial")
shutil.copytree(source, draft, dirs_exist_ok=True, ignore=shutil.ignore_patterns("*.safetensors"))
for file in source.glob("*.safetensors"):
    weights.save_file({name: tensor.float() for name, tensor in weights.load_file(file).items()}, draft / file.name)
draft.rename(target)`;

/** An installed lm-evaluation-harness. Its replies are kept in `work`, and computed once. */
export function openHarness(python: string, work: string) {
  const [version = "", root = ""] = execFileSync(python, ["-c", LOCATE], { encoding: "utf8" }).split(/\r?\n/);
  const folder = path.join(work, `lm-eval-${version}`);
  fs.mkdirSync(folder, { recursive: true });
  const kept = (key: unknown, ending: string) =>
    path.join(folder, sha256(JSON.stringify(key)).slice(0, 16) + ending);

  function ask(request: object): unknown {
    const [asked, reply, log] = [".request.json", ".json", ".log"].map((end) => kept(request, end)) as [
      string,
      string,
      string,
    ];
    if (!fs.existsSync(reply)) {
      fs.writeFileSync(asked, JSON.stringify(request));
      const output = fs.openSync(log, "w");
      const { status } = spawnSync(python, [path.join(import.meta.dirname, "harness.py"), asked, reply], {
        stdio: ["ignore", output, output],
        env: { ...process.env, HF_HUB_OFFLINE: "1", HF_DATASETS_CACHE: path.join(folder, "datasets") },
      });
      fs.closeSync(output);
      if (status !== 0) throw new Error(`lm-evaluation-harness failed. Its output is in ${log}.`);
    }
    return JSON.parse(fs.readFileSync(reply, "utf8"));
  }

  return {
    version,
    tasksFolder: path.join(root, "tasks"),
    /** The folder of a Hub model, so that both sides read the same files. */
    download: (name: string) => execFileSync(python, ["-c", DOWNLOAD, name], { encoding: "utf8" }).trim(),
    /** A copy of a model's folder with its weights in float32, since the runner computes in the weights' own precision. */
    inFloat32(model: string): string {
      const copy = kept(model, "-float32");
      if (!fs.existsSync(copy)) execFileSync(python, ["-c", WIDEN, model, copy]);
      return copy;
    },
    /** Without a model, only the prompts mean anything. */
    run: (request: { folder: string; task: string; shots: number; model?: string }) =>
      harnessRun.parse(ask({ ...request, cache: request.model && kept(request.model, ".db") })),
    /** For each context and its two replies, the first's lead in logprob at the token where they part. */
    gaps: (model: string, pairs: [string, string, string][]) =>
      pairs.length === 0 ? [] : z.array(z.number()).parse(ask({ model, pairs })),
  };
}
