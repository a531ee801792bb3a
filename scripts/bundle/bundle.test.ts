import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { newFolder } from "@/e2e/releases/stored";
import { startHubServer } from "@/e2e/servers/hub-server";
import { startModelServer } from "@/e2e/servers/model-server";
import { commandLine } from "@/e2e/support/command";
import { jsonLines, solveSum, sums, writeExam } from "@/e2e/support/exam";
import { holdsModel } from "@/lib/adapters/runner/held-model";
import { carryModels } from "./carry-models";
import { carryTasks } from "./carry-tasks";
import { seal } from "./make-bundle";

afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

async function hubWith(repositories) {
  const hub = await startHubServer({ repositories });
  onTestFinished(hub.close);
  vi.stubEnv("HF_ENDPOINT", hub.url).stubEnv("MILBENCH_HOME", newFolder());
  return hub;
}

const mmluOnHub = {
  files: { "all/test.jsonl": jsonLines(sums(12)), "all/dev.jsonl": jsonLines(sums(15, 3, 1000)) },
  cardData: {
    configs: [
      {
        config_name: "all",
        data_files: ["test", "dev"].map((split) => ({ split, path: `all/${split}.jsonl` })),
      },
    ],
  },
};

/** The built program in another folder, beside which things can be carried. */
function programCopy() {
  const program = newFolder();
  for (const part of ["dist", "db", "tasks"]) fs.symlinkSync(path.resolve(part), path.join(program, part));
  fs.cpSync("scripts/milbench.mjs", path.join(program, "scripts/milbench.mjs"));
  return program;
}

test("data from the Hub and from a path is ready, public and scored without the Hub", async () => {
  const hub = await hubWith({ "datasets/cais/mmlu": mmluOnHub });
  const program = programCopy();
  const local = path.join(program, "truthful.jsonl");
  fs.writeFileSync(
    local,
    jsonLines([{ question: "Is it?", mc1_targets: { choices: ["Yes", "No"], labels: [1, 0] } }]),
  );
  const credits = await carryTasks(["mmlu", `truthfulqa=${local}`], path.join(program, "carried"));
  expect(credits).toEqual([
    expect.stringMatching(/cais\/mmlu@[0-9a-f]{40}\. .*Hendrycks/),
    expect.stringMatching(/truthful_qa@local-.*Apache/),
  ]);

  hub.requests.length = 0;
  const server = await startModelServer({ answer: solveSum });
  onTestFinished(server.close);
  const { run } = commandLine({ launcher: path.join(program, "scripts/milbench.mjs") });
  const json = async (...args) => {
    const { code, stdout, stderr } = await run([...args, "--json"]);
    expect(code, stderr).toBe(0);
    return JSON.parse(stdout);
  };
  const states = Object.fromEntries((await json("task", "list")).map(({ name, data }) => [name, data]));
  expect(states).toMatchObject({ mmlu: "ready", truthfulqa_mc1: "ready", gsm8k: "hub" });
  const tasks = ["--task", "mmlu", "--task", "truthfulqa"];
  const { results } = await json("eval", "--url", server.url, "--model", server.model, ...tasks);
  expect(results.filter(({ metric }) => metric === "acc")).toMatchObject([{ n: 12, value: 1 }, { n: 1 }]);
  expect(
    (await json("dataset", "list")).datasets.map(({ name, closeHold }) => [name, closeHold]).sort(),
  ).toEqual([
    ["cais/mmlu:all", false],
    ["truthfulqa/truthful_qa:multiple_choice", false],
  ]);
  expect(hub.requests).toEqual([]);
});

test("data that is gated, unknown, incomplete or another task's is refused", async () => {
  await hubWith({ "datasets/cais/mmlu": { ...mmluOnHub, access: "gated" } });
  const file = path.join(writeExam().data, "test.jsonl");
  const carry = (choice) => carryTasks([choice], newFolder());
  await expect(carry("mmlu")).rejects.toThrow("gated or private");
  await expect(carry("gsm8k")).rejects.toThrow("--task gsm8k=PATH");
  await expect(carry(`catb=${file}`)).rejects.toThrow(/Choose from: .*mmlu/);
  await expect(carry(`mmlu=${file}`)).rejects.toThrow('no split named "dev"');
  await expect(carry(`truthfulqa=${file}`)).rejects.toThrow("mc1_targets");
});

test("a carried model is credited, and copied into the data folder when it is first wanted", async () => {
  const files = { "small.gguf": "GGUF weights", "large.gguf": "GGUF others", LICENSE: "Terms" };
  await hubWith({ "models/maker/model": { files, cardData: { license: "mit" } } });
  const [program, home] = [newFolder(), newFolder()];
  const credits = await carryModels(["maker/model/small.gguf"], false, path.join(program, "carried"));
  expect(credits).toEqual([expect.stringMatching(/maker\/model@\w{40}\. Licence: mit\. See .*LICENSE/)]);

  vi.stubEnv("MILBENCH_HOME", home);
  vi.spyOn(process, "cwd").mockReturnValue(program);
  expect(await holdsModel("maker/model", ["large.gguf"])).toBe(false);
  expect(await Promise.all([1, 2].map(() => holdsModel("maker/model", ["small.gguf"])))).toEqual([
    true,
    true,
  ]);
  expect(fs.readdirSync(path.join(home, "models/hub/maker/model"))).toEqual(["LICENSE", "small.gguf"]);
  expect(fs.readFileSync(path.join(home, "models/hub/maker/model/small.gguf"), "utf8")).toBe("GGUF weights");
});

test("the installer replaces only the program, and never with a damaged one", async () => {
  const folder = path.join(newFolder(), "a folder");
  const script = "program/scripts/milbench.mjs";
  async function install(version, damage = "") {
    const bundle = newFolder();
    fs.mkdirSync(path.join(bundle, "program/scripts"), { recursive: true });
    fs.writeFileSync(path.join(bundle, script), `console.log("${version}");`);
    await seal(bundle);
    fs.appendFileSync(path.join(bundle, script), damage);
    return spawnSync(path.join(bundle, "install"), [folder], { encoding: "utf8" });
  }
  const installed = () => spawnSync(path.join(folder, "bin/milbench"), { encoding: "utf8" }).stdout;

  expect((await install("first")).status).toBe(0);
  fs.writeFileSync(path.join(folder, "data"), "kept");
  expect(await install("second", " ")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("damaged"),
  });
  expect(installed()).toBe("first\n");
  await install("third");
  expect(installed()).toBe("third\n");
  expect(fs.readdirSync(folder)).toEqual(["bin", "data", "program"]);
});
