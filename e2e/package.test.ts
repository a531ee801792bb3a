import { execFile } from "node:child_process";
import { chmodSync, chownSync, mkdirSync, mkdtempSync, rmSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import lock from "@/package-lock.json";
import { startModelServer } from "./servers/model-server";
import { commandLine } from "./support/command";

const npm = (args, cwd) =>
  promisify(execFile)("npm", [...args, "--ignore-scripts", "--loglevel=error"], { cwd });

test("the packed tarball serves and evaluates outside the checkout, as an ordinary user, on its own PostgreSQL", async () => {
  const folder = mkdtempSync(path.join(os.tmpdir(), "milbench-package-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  chmodSync(folder, 0o755);
  const [{ filename }] = JSON.parse(
    (await npm(["pack", "--json", "--pack-destination", folder], ".")).stdout,
  );
  await npm(["install", "--prefix", folder, "--prefer-offline", path.join(folder, filename)], folder);

  const home = path.join(folder, "home");
  mkdirSync(home);
  const user = process.getuid() === 0 ? { uid: 65_534, gid: 65_534 } : undefined;
  if (user) chownSync(home, user.uid, user.gid);
  const launcher = path.join(folder, "node_modules/.bin/milbench");
  const cli = commandLine({ launcher, home, ...user, env: { MILBENCH_POSTGRES_BIN: "bundled" } });
  const server = await startModelServer();
  onTestFinished(server.close);

  const portal = await cli.serve();
  const [link] = await portal.prints(/http:\/\/localhost:\d+\/\S{20,}/);
  const page = await (await fetch(link)).text();
  const [stylesheet] = page.match(/\/_next\/static\/[^"]+\.css/);
  expect((await fetch(`${portal.url}${stylesheet}`)).status).toBe(200);

  const flags = ["eval", "--url", server.url, "--model", server.model, "--task", "doctrine-sample", "--json"];
  const remote = { MILBENCH_URL: portal.url, MILBENCH_TOKEN: await cli.tokenFor("admin", "evaluator") };
  for (const env of [{}, remote]) {
    const { code, stdout, stderr } = await cli.run(flags, env);
    expect(code, stderr).toBe(0);
    expect(JSON.parse(stdout).results[0].n).toBeGreaterThan(20);
  }
}, 480_000);

// Its script downloads CUDA libraries from outside the registry. npm 10 does not read allowScripts, but runs
// only the scripts that the lock file marks, so remove the mark again after updating the package.
test("installing from a checkout does not run ONNX Runtime's install script", () => {
  expect(lock.packages["node_modules/onnxruntime-node"]).toMatchObject({ dev: true });
  expect(lock.packages["node_modules/onnxruntime-node"]).not.toHaveProperty("hasInstallScript");
});
