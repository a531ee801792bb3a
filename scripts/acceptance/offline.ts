// Installs a bundle where there is only loopback, uses it, and fails if it tries to reach anything else.
// docs/install.md says what it needs.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { expect } from "playwright/test";
import { PASSWORD } from "@/e2e/support/portal";
import { BUILT_IN_MODEL, installed, step } from "./installed";
import { fill, scanOf, unlinkedPages } from "./offline-fill";
import { closeNetwork, createTrace, enterNamespace } from "./offline-network";
import { openBrowser } from "./offline-pages";

const [bundle = ""] = process.argv.slice(2);
if (!fs.existsSync(bundle) || process.getuid() !== 0)
  throw new Error("Run this as root, with a bundle's file.");
enterNamespace();

const NOBODY = 65_534;
const EMAIL = "first@example.test";
const SENTENCE = "The sentry halts every vehicle that comes to the gate.";
const folder = fs.mkdtempSync(path.join(os.tmpdir(), "milbench-offline-"));
fs.chmodSync(folder, 0o755);
const [cwd, traces, unpacked, program] = ["home", "traces", "unpacked", "installed"].map((name) => {
  fs.mkdirSync(path.join(folder, name));
  return path.join(folder, name);
});
for (const own of [cwd, traces]) fs.chownSync(own, NOBODY, NOBODY);
const lookedUp = await closeNetwork(folder);
const trace = createTrace(traces);
const env = { PATH: "/usr/bin:/bin", HOME: cwd };

function install() {
  const [strace, ...args] = trace.traced([path.join(unpacked, "install"), program]);
  execFileSync(strace, args, { env });
}

await step("unpack and install", () => {
  execFileSync("tar", ["-xf", bundle, "-C", unpacked, "--strip-components=1"]);
  install();
});
const launch = (args) => trace.traced([path.join(program, "bin/milbench"), ...args]);
const portal = await installed(launch, { cwd, env, uid: NOBODY, gid: NOBODY });
let serving = await step("serve, as an ordinary user", portal.serve);
const browser = await openBrowser(portal.url);
const { page } = browser;

await step("the first account, and Try it now", async () => {
  await browser.open("/sign-in");
  await browser.open((await serving.prints(/\/welcome\/\S+/))[0]);
  await page.getByLabel("Name").fill("Administrator");
  await page.getByLabel("Email").fill(EMAIL);
  await page.getByLabel("Password").fill(PASSWORD);
  await page.getByRole("button", { name: "Create account" }).click();
  await page.getByRole("button", { name: "Try SmolLM2-135M-Instruct" }).click();
  await expect(page.getByText("Completed", { exact: true })).toBeVisible({ timeout: 600_000 });
});
await step("TruthfulQA on the built-in model, through the portal", async () => {
  const rest = await portal.restAs("admin", "evaluator");
  const model = await rest.post("/models/adopt", { local: BUILT_IN_MODEL });
  const { id } = await rest.post("/evaluations", { models: [model.id], tasks: ["truthfulqa"], limit: 3 });
  await expect
    .poll(async () => (await rest.get(`/evaluations/${id}`)).status, { timeout: 300_000 })
    .toBe("completed");
});
await step("MMLU on the built-in model, by command", () => portal.evaluateLocally("mmlu"));
await step("import and curate", portal.importAndCurate);
await step("OCR", async () => {
  await portal.cli("corpus", "add", await scanOf(portal, SENTENCE), "--name", "scans", "--ocr");
  expect(await portal.cli("corpus", "export", "scans")).toContain(SENTENCE);
});
const { slurm, seeds } = await step("generate, build a task, train, serve and chat", () =>
  fill(portal, page),
);
const unlinked = await unlinkedPages(portal, EMAIL);
const pages = await step("every page", () => browser.openEveryPage([...seeds, ...unlinked]));
await page.goto("about:blank");
await slurm.stop();

await step("installing again keeps the data, of which the benchmarks' is public", async () => {
  const before = await portal.json("dataset", "list");
  await serving.stop();
  install();
  serving = await portal.serve();
  const after = await portal.json("dataset", "list");
  expect(after).toEqual(before);
  const markings = Object.fromEntries(after.datasets.map(({ name, closeHold }) => [name, closeHold]));
  expect(markings).toMatchObject({
    exam: true,
    "cais/mmlu:all": false,
    "truthfulqa/truthful_qa:multiple_choice": false,
  });
});
await step("nothing tried to reach outside", () => {
  expect([...trace.outward(), ...lookedUp, ...browser.outward(), ...browser.problems]).toEqual([]);
  const ran = trace.programs().filter((file) => /\/(node|postgres)$/.test(file));
  expect(ran.filter((file) => !file.startsWith(folder))).toEqual([]);
  expect(ran.filter((file) => file.endsWith("/postgres"))).toHaveLength(1);
  console.log(
    `${pages} pages, ${browser.requests.length} requests, ${trace.connections().length} connections`,
  );
});

// The Hub's address is set to two that lead nowhere but into this namespace.
await step("what is not in the bundle fails fast, and each record notices the attempt", async () => {
  const missing = [
    ["http://hub.invalid", "--local", "maker/absent", "--task", "mmlu"],
    ["http://127.0.0.2:8080", "--local", BUILT_IN_MODEL, "--task", "gsm8k"],
  ];
  for (const [HF_ENDPOINT, ...flags] of missing) {
    const began = performance.now();
    const { code, stderr } = await portal.run(["eval", ...flags], { HF_ENDPOINT });
    console.log(`After ${Math.round(performance.now() - began)} ms, ${stderr.trim().split("\n").at(-1)}`);
    expect([code, stderr]).toEqual([1, expect.stringContaining("put it in a bundle")]);
  }
  await page.goto("http://127.0.0.2:8080/").catch(() => {});
  expect(trace.outward().sort()).toEqual(["127.0.0.1:53", "127.0.0.2:8080"]);
  expect(lookedUp).toContain("hub.invalid");
  expect(browser.outward()).toContain("http://127.0.0.2:8080/");
});
await browser.close();
await serving.stop();
fs.rmSync(folder, { recursive: true });
process.exit();
