import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { expect, onTestFinished, vi } from "vitest";
import { freePort } from "./free-port";

export const LAUNCHER = path.resolve("scripts/milbench.mjs");

/** Public benchmark data, where it has been put beside the checkout. */
export const PUBLIC_DATA = existsSync("../shared/data") ? path.resolve("../shared/data") : undefined;

export const readLines = (file) =>
  readFileSync(file, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

/** The built command line on a data folder of its own, with its own private PostgreSQL. */
export function commandLine({
  launcher = LAUNCHER,
  home = mkdtempSync(path.join(os.tmpdir(), "milbench-cli-")),
  ...how
} = {}) {
  const running = new Set();
  const pidFile = path.join(home, "postgres/data/postmaster.pid");
  const postgresPid = () =>
    existsSync(pidFile) ? Number.parseInt(readFileSync(pidFile, "utf8"), 10) : undefined;

  function start(args, env = {}) {
    const { DATABASE_URL: _, ...inherited } = process.env;
    const options = {
      cwd: os.tmpdir(),
      ...how,
      env: { ...inherited, MILBENCH_HOME: home, ...how.env, ...env },
    };
    const child = spawn(process.execPath, [launcher, ...args], options);
    const output = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"]) {
      child[name].setEncoding("utf8").on("data", (text) => {
        output[name] += text;
      });
    }
    const ended = once(child, "close").then(([code]) => ({ code, ...output }));
    const prints = (pattern) =>
      vi.waitFor(() => {
        expect(output.stdout + output.stderr).toMatch(pattern);
        return (output.stdout + output.stderr).match(pattern);
      }, 60_000);
    const handle = { child, ended, prints };
    running.add(handle);
    return handle;
  }

  onTestFinished(async () => {
    for (const { child } of running) child.kill();
    await Promise.all([...running].map(({ ended }) => ended));
    if (postgresPid()) process.kill(postgresPid(), "SIGQUIT");
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  });

  async function serve(env = {}) {
    const PORT = env.PORT ?? String(await freePort());
    const server = start(["serve"], { PORT, ...env });
    await server.prints(/MilBench is running/);
    return { ...server, PORT, url: `http://127.0.0.1:${PORT}` };
  }

  const run = (args, env = {}) => start(args, env).ended;

  /** An API token of a new user with these roles. */
  async function tokenFor(...roles) {
    const email = `${crypto.randomUUID()}@example.test`;
    await run(["user", "add", email, ...roles.flatMap((role) => ["--role", role])]);
    return (await run(["token", "create", email])).stdout.trim();
  }

  return { home, start, run, serve, tokenFor, postgresPid };
}
