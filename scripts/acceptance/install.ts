// Installs a tarball or git URL into an empty folder, with install scripts on, and uses it. See docs/install.md.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { expect } from "playwright/test";
import { startModelServer } from "@/e2e/servers/model-server";
import { instructions } from "@/e2e/support/training";
import { addTrainingSet } from "@/e2e/support/training-pages";
import { installed, step } from "./installed";

const [source] = process.argv.slice(2);
if (!source) throw new Error("Give a tarball's full path, or a git URL.");

const cwd = fs.mkdtempSync(path.join(os.tmpdir(), "milbench-install-"));
fs.chmodSync(cwd, 0o755);
const inherited = Object.entries(process.env).filter(
  ([name]) => !/^(npm_|MILBENCH_|DATABASE_URL)/.test(name),
);
const env = { ...Object.fromEntries(inherited), MILBENCH_HOME: path.join(cwd, "data") };

await step(`npm install ${source}, on Node ${process.versions.node} as ${os.userInfo().username}`, () =>
  execFileSync("npm", ["install", "--prefix", cwd, "--foreground-scripts", source], {
    cwd,
    env,
    stdio: "inherit",
  }),
);
const portal = await installed((args) => [path.join(cwd, "node_modules/.bin/milbench"), ...args], {
  cwd,
  env,
});
const serving = await step("serve", portal.serve);
await step("the sign-in page and its styles", async () => {
  const [stylesheet] = (await (await fetch(`${portal.url}/sign-in`)).text()).match(
    /\/_next\/static\/[^"]+\.css/,
  );
  expect((await fetch(`${portal.url}${stylesheet}`)).status).toBe(200);
});
const rest = await portal.restAs("admin", "evaluator", "trainer");
await step("eval on a server, by the portal's worker", async () => {
  const server = await startModelServer();
  const flags = ["eval", "--url", server.url, "--model", server.model, "--task", "doctrine-sample", "--json"];
  const { stdout, stderr, code } = await portal.run(flags, {
    MILBENCH_URL: portal.url,
    MILBENCH_TOKEN: rest.token,
  });
  expect(code, stderr).toBe(0);
  expect(JSON.parse(stdout).results[0].n).toBe(40);
  await server.close();
});
await step("eval on the built-in runner", () => portal.evaluateLocally("doctrine-sample"));
await step("import and curate", portal.importAndCurate);
await step("a training job's batch script", async () => {
  await rest.post("/clusters", {
    name: "hpc",
    host: "127.0.0.1",
    port: 1,
    user: "trainer",
    workFolder: "/work",
  });
  await addTrainingSet(portal, "items", instructions(20));
  const recipe =
    "base: {type: path, path: /models/base}\nstages: [{kind: chat, data: {type: set, id: items}}]\n";
  const flags = ["--name", "tuned", "--cluster", "hpc", "--by-hand", "--dry-run"];
  expect(await portal.cli("train", "start", portal.write("recipe.yml", recipe), ...flags)).toContain(
    "#SBATCH",
  );
});
await serving.stop();
fs.rmSync(cwd, { recursive: true });
