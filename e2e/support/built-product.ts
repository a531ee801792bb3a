import { type SpawnOptions, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { freePort } from "./free-port";

export const LAUNCHER = path.join(import.meta.dirname, "..", "..", "scripts", "milbench.mjs");

/** These could lead to the installation of whoever runs the tests. */
const OWN_SETTINGS = /^(MILBENCH_(?!POSTGRES_BIN)|DATABASE_URL$)/;

type Settings = Record<string, string | undefined>;

interface Options extends Omit<SpawnOptions, "env" | "stdio"> {
  /** The whole command line for some arguments. */
  launch?: (args: string[]) => string[];
  home?: string;
  inherited?: Settings;
  env?: Settings;
}

export function newFolder(purpose: string): string {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), `milbench-${purpose}-`));
  // Started by root, PostgreSQL runs as another user, who must be able to enter.
  fs.chmodSync(folder, 0o711);
  return folder;
}

export type Started = ReturnType<typeof watch>;

function watch([program = "", ...args]: string[], options: SpawnOptions) {
  const child = spawn(program, args, { ...options, stdio: ["ignore", "pipe", "pipe"] });
  const printed = { stdout: "", stderr: "" };
  const streams = ["stdout", "stderr"] as const;
  for (const name of streams) {
    child[name].setEncoding("utf8").on("data", (text) => {
      printed[name] += text;
    });
  }
  const log = () => printed.stdout + printed.stderr;
  const ended = once(child, "close").then(([code]) => ({ code: code as number | null, ...printed }));
  const prints = (pattern: RegExp) =>
    new Promise<RegExpMatchArray>((resolve, reject) => {
      const look = () => {
        const match = log().match(pattern);
        if (match) resolve(match);
      };
      look();
      for (const name of streams) child[name].on("data", look);
      ended.then(() => reject(new Error(`It ended without printing ${pattern}:\n${log()}`)), reject);
    });
  function signal() {
    if (child.exitCode !== null || child.signalCode !== null || !child.pid) return;
    process.kill(options.detached ? -child.pid : child.pid);
  }
  function stop() {
    signal();
    return ended;
  }
  return { child, log, ended, prints, signal, stop };
}

/** The built command line on a data folder of its own. `close` ends its processes and deletes the folder. */
export function builtProduct({
  launch = (args) => [process.execPath, LAUNCHER, ...args],
  home = newFolder("home"),
  inherited = Object.fromEntries(Object.entries(process.env).filter(([name]) => !OWN_SETTINGS.test(name))),
  env,
  ...how
}: Options = {}) {
  const running = new Set<Started>();
  const signalAll = () => {
    for (const { signal } of running) signal();
  };
  process.once("exit", signalAll);

  function start(args: string[], more: Settings = {}) {
    const settings = { ...inherited, MILBENCH_HOME: home, ...env, ...more };
    const started = watch(launch(args), { ...how, env: settings as never });
    running.add(started);
    started.child.once("close", () => running.delete(started));
    return started;
  }
  const run = (args: string[], more?: Settings) => start(args, more).ended;

  /** Gives what a command printed, and throws if it failed. */
  async function cli(...args: string[]): Promise<string> {
    const { code, stdout, stderr } = await run(args);
    if (code !== 0)
      throw new Error(`milbench ${args.join(" ")} exited with ${code}:\n${stderr.slice(-4000)}`);
    return stdout.trim();
  }

  async function serve(more: Settings = {}) {
    const PORT = more.PORT || env?.PORT || String(await freePort());
    const server = start(["serve"], { ...more, PORT });
    await server.prints(/MilBench is running/);
    return { ...server, PORT, url: `http://127.0.0.1:${PORT}` };
  }

  /** A new user, with the link that sets a password and an API token. */
  async function addUser(roles: readonly string[], email = `${crypto.randomUUID()}@example.test`) {
    const link = await cli("user", "add", email, "--role", roles.join(","));
    return { email, link, token: await cli("token", "create", email) };
  }

  async function stop() {
    process.off("exit", signalAll);
    // The newest first, so that workers end before the portal whose database they use.
    for (const started of [...running].reverse()) await started.stop();
  }

  async function close() {
    await stop();
    fs.rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  }

  return { home, start, run, cli, serve, addUser, stop, close };
}
