import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import postgres from "postgres";
import { freePort } from "@/e2e/support/free-port";
import { programPath } from "@/lib/platform/program";

const LAUNCHER = programPath("scripts", "milbench.mjs");
const OWN_SETTINGS = /^(MILBENCH_(?!POSTGRES_BIN)|DATABASE_URL$)/;

export type Site = Awaited<ReturnType<typeof startSite>>;

/** Tries until `attempt` gives something. What it throws meanwhile is the cause if the time runs out. */
export async function until<Result>(
  what: string,
  attempt: () => PromiseLike<Result> | Result,
  seconds = 90,
  everyMs = 50,
) {
  let cause: unknown;
  for (const end = performance.now() + seconds * 1000; performance.now() < end; await sleep(everyMs)) {
    try {
      const result = await attempt();
      if (result) return result as NonNullable<Exclude<Result, false>>;
    } catch (error) {
      cause = error;
    }
  }
  throw new Error(`Waited ${seconds} s in vain for ${what}.`, { cause });
}

/** The built product: `serve` on the data folder `home`, and workers that share only its database and secret. */
export async function startSite(folder: string, home: string, extraWorkers: number) {
  const inherited = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !OWN_SETTINGS.test(name)),
  );
  const port = String(await freePort());
  const env = { ...inherited, MILBENCH_HOME: home, PORT: port, MILBENCH_DEBUG: "1" };
  const logFile = path.join(folder, "milbench.log");
  const log = fs.openSync(logFile, "a");
  const launch = (command: string, settings: object) =>
    spawn(process.execPath, [LAUNCHER, command], {
      env: settings as NodeJS.ProcessEnv,
      stdio: ["ignore", log, log],
    });
  const command = async (...args: string[]) =>
    (await promisify(execFile)(process.execPath, [LAUNCHER, ...args], { env: env as never })).stdout.trim();

  const serve = launch("serve", env);
  const workers = new Set<typeof serve>();
  let stopping = false;
  async function stopProcesses() {
    stopping = true;
    for (const group of [[...workers], [serve]]) {
      const running = group.filter((child) => child.exitCode === null && child.signalCode === null);
      await Promise.all(running.map((child) => child.kill() && once(child, "exit")));
    }
  }

  const url = `http://127.0.0.1:${port}/api`;
  const isUp = async () => (await fetch(`${url}/health`, { signal: AbortSignal.timeout(5000) })).ok;
  await until(`the portal (see ${logFile})`, isUp).catch((error) =>
    stopProcesses().then(() => Promise.reject(error)),
  );
  const access = JSON.parse(fs.readFileSync(path.join(home, "postgres.json"), "utf8"));
  const DATABASE_URL = `postgres://milbench:${access.password}@127.0.0.1:${access.port}/postgres`;
  const MILBENCH_SECRET = fs.readFileSync(path.join(home, "secret"), "utf8").trim();
  const sql = postgres(DATABASE_URL, { max: 2, backoff: () => 0.1, onnotice() {} });

  /** As another host's service manager would, this starts it again when it ends. */
  function startWorker(ownHome: string) {
    if (stopping) return;
    const worker = launch("worker", { ...env, MILBENCH_HOME: ownHome, DATABASE_URL, MILBENCH_SECRET });
    workers.add(worker);
    worker.once("exit", () => workers.delete(worker) && setTimeout(startWorker, 1000, ownHome));
  }
  for (let host = 0; host < extraWorkers; host++) startWorker(path.join(folder, `host-${host}`));

  const email = "operator@example.test";
  await command(
    "user",
    "add",
    email,
    ...["admin", "evaluator", "trainer"].flatMap((role) => ["--role", role]),
  );
  const authorization = `Bearer ${await command("token", "create", email)}`;
  const readyWorkers = () => fs.readFileSync(logFile, "utf8").split('"worker.ready"').length - 1;
  await until("the workers", () => readyWorkers() > extraWorkers);

  /** A GET or, with a body, a POST. Text is sent as a file. */
  async function text(route: string, body?: object | string): Promise<string> {
    const isFile = typeof body === "string";
    const reply = await fetch(`${url}/v1${route}`, {
      method: body === undefined ? "GET" : "POST",
      headers: { authorization, "content-type": isFile ? "application/octet-stream" : "application/json" },
      body: isFile ? body : JSON.stringify(body),
      signal: AbortSignal.timeout(20_000),
    });
    const content = await reply.text();
    if (!reply.ok) throw new Error(`${route} answered ${reply.status}: ${content}`);
    return content;
  }
  const call = async <Reply = { id: string }>(route: string, body?: object | string): Promise<Reply> =>
    JSON.parse(await text(route, body));

  return {
    ...{ folder, home, logFile, sql, command, text, call, isUp, serve, workers },
    /** Registers one model with a replica on each of these servers. */
    async addModel(name: string, urls: string[]): Promise<string> {
      const [url, ...others] = urls;
      const { id } = await call("/models/adopt", { url, model: name });
      for (const other of others) {
        const server = await call("/servers", { url: other, name: other });
        await call(`/models/${id}/replicas`, { serverId: server.id, servedName: name });
      }
      return id;
    },
    /** Waits for a job to end, and throws unless it completed. */
    async finish(id: string, seconds = 300): Promise<void> {
      const ended = async () =>
        (await sql`select status, message from jobs where id = ${id} and finished_at is not null`)[0];
      const { status, message } = await until(`job ${id}`, ended, seconds, 100);
      if (status !== "completed") throw new Error(`Job ${id} ended as ${status}: ${message}`);
    },
    async stop() {
      await sql.end({ timeout: 0 });
      await stopProcesses();
      fs.closeSync(log);
    },
  };
}
