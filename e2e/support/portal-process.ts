import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, mkdtempSync, rmSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { freePort } from "./free-port";

const ENTRY = path.join(import.meta.dirname, "..", "..", "scripts", "milbench.mjs");
const OWN_SETTINGS = /^(MILBENCH_(?!POSTGRES_BIN)|DATABASE_URL$)/;

function start(args: string[], env: object) {
  const child = spawn(process.execPath, [ENTRY, ...args], {
    env: env as NodeJS.ProcessEnv,
    stdio: ["ignore", "pipe", "pipe"],
  });
  const printed = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"] as const) {
    child[name].setEncoding("utf8").on("data", (text) => {
      printed[name] += text;
    });
  }
  return { child, printed, ended: once(child, "close").then(([code]) => ({ code, ...printed })) };
}

/** Runs the built product on a fresh data folder and a free port. */
export async function startPortal(settings = {}) {
  const home = mkdtempSync(path.join(os.tmpdir(), "milbench-portal-"));
  // Started by root, PostgreSQL runs as another user, who must be able to enter.
  chmodSync(home, 0o711);
  const port = await freePort();
  const inherited = Object.entries(process.env).filter(([name]) => !OWN_SETTINGS.test(name));
  const env = {
    ...Object.fromEntries(inherited),
    MILBENCH_HOME: home,
    PORT: String(port),
    MILBENCH_HOST: "127.0.0.1",
    MILBENCH_DEBUG: "1",
    ...settings,
  };
  const { child, printed, ended } = start(["serve"], env);
  const firstLink = await new Promise((resolve, reject) => {
    child.stdout.on("data", () => {
      const link = printed.stdout.match(/(\S+\/welcome\/\S+)\s/)?.[1];
      if (link) resolve(link);
    });
    void ended.then(({ stderr }) => reject(new Error(`The portal did not start:\n${stderr}`)));
  });
  return {
    url: `http://localhost:${port}`,
    home,
    pid: child.pid,
    firstLink,
    log: () => printed.stdout + printed.stderr,
    run: (args: string[], more = {}) => start(args, { ...env, ...more }).ended,
    async stop() {
      child.kill("SIGTERM");
      await ended;
      rmSync(home, { recursive: true, force: true });
    },
  };
}
