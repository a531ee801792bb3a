import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { trainingRecipe } from "@/lib/core/recipes/recipe";
import { clusterSettings } from "@/lib/core/slurm/settings";
import { trainingScript } from "./batch-script";
import { parseResults, provedWeights } from "./results-file";

/** Runs the script in bash alone, with the stand-in trainer and stand-ins for what a second node would need. */
function run(resources, { wrapper = "", steering = "" } = {}) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "milbench-script-"));
  onTestFinished(() => fs.rmSync(folder, { recursive: true }));
  const files = {
    "bin/axolotl": fs.readFileSync("e2e/servers/stand-in-axolotl.sh", "utf8"),
    "bin/scontrol": "printf 'n1\\nn2\\n'",
    "bin/srun": 'echo "srun $1 $2 $3" >>calls.txt; shift 2; exec "$@"',
    "base/config.json": "{}",
    "base/model.safetensors": "weights",
    "base/stand-in": steering,
    "stage-1.yml": "base_model: base\noutput_dir: stage-1/output\nmax_steps: 3\nsave_steps: 100\n",
  };
  for (const [name, text] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), text, { mode: 0o755 });
  }
  const stages = [{ kind: "chat", method: "full", data: { type: "set", id: "set" } }];
  const recipe = trainingRecipe.parse({ base: { type: "path", path: "/base" }, stages, resources });
  const settings = clusterSettings.parse({ workFolder: "/work", wrapper });
  const script = trainingScript(settings, recipe, { id: "job", attempt: 1, folder });
  const slurm = { SLURM_JOB_ID: "10042", SLURM_JOB_NODELIST: "n[1-2]", SLURM_CPUS_PER_TASK: "8" };
  const { status } = spawnSync("bash", ["-c", script], {
    env: { PATH: `${folder}/bin:/usr/bin:/bin`, ...slurm },
  });
  const read = (name) => fs.readFileSync(path.join(folder, name), "utf8");
  return {
    script,
    status,
    calls: read("calls.txt").trim().split("\n"),
    results: parseResults(read("results.txt")),
  };
}

test("several nodes tokenize once, and meet at the first node, each inside the site's wrapper", () => {
  const { script, calls, results } = run({ nodes: 2, gpusPerNode: 4 }, { wrapper: "nice -n 1" });
  expect(script).toContain("#SBATCH --nodes=2\n#SBATCH --ntasks-per-node=1\n#SBATCH --gres=gpu:4\n");
  expect(calls).toEqual([
    "preprocess stage-1.yml (telemetry off: 1)",
    "srun --kill-on-bad-exit=1 --cpus-per-task=8 nice",
    "train stage-1.yml --launcher torchrun -- --nnodes 2 --nproc_per_node 4 --rdzv_id 10042 --rdzv_backend c10d --rdzv_endpoint n1:20042 (telemetry off: 1)",
  ]);
  expect(provedWeights(results, 1).files.map(({ name }) => name)).toEqual([
    "chat_template.jinja",
    "config.json",
    "model.safetensors",
  ]);
});

test("one GPU needs no launcher, unless it is sharded", () => {
  expect(run({ gpusPerNode: 1 }).calls).toEqual(["train stage-1.yml --launcher python (telemetry off: 1)"]);
  expect(run({ gpusPerNode: 1, sharding: "deepspeed-2" }).calls[0]).toContain(
    "torchrun -- --standalone --nproc_per_node 1",
  );
});

test("the script fails when Axolotl stops early with exit 0", () => {
  const { status, results } = run({}, { steering: "fault=watchdog" });
  expect(status).toBe(1);
  expect(provedWeights(results, 1)).toBeNull();
});
