import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import postgres from "postgres";
import { builtProduct, type Started } from "@/e2e/support/built-product";
import { restClient } from "@/e2e/support/rest-client";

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
  const product = builtProduct({ home, env: { MILBENCH_DEBUG: "1" } });
  const logFile = path.join(folder, "milbench.log");
  const keepLog = ({ child }: Started) => child.stderr.on("data", (text) => fs.appendFileSync(logFile, text));
  const serve = await product.serve();
  keepLog(serve);
  const isUp = async () => (await fetch(`${serve.url}/api/health`, { signal: AbortSignal.timeout(5000) })).ok;
  const access = JSON.parse(fs.readFileSync(path.join(home, "postgres.json"), "utf8"));
  const DATABASE_URL = `postgres://milbench:${access.password}@127.0.0.1:${access.port}/postgres`;
  const MILBENCH_SECRET = fs.readFileSync(path.join(home, "secret"), "utf8").trim();
  const sql = postgres(DATABASE_URL, { max: 2, backoff: () => 0.1, onnotice() {} });

  const workers = new Set<Started["child"]>();
  let stopping = false;
  /** As another host's service manager would, this starts it again when it ends. */
  function startWorker(MILBENCH_HOME: string): Started {
    const worker = product.start(["worker"], { MILBENCH_HOME, DATABASE_URL, MILBENCH_SECRET });
    keepLog(worker);
    workers.add(worker.child);
    worker.child.once("exit", () => {
      workers.delete(worker.child);
      setTimeout(() => stopping || startWorker(MILBENCH_HOME), 1000);
    });
    return worker;
  }
  const others = Array.from({ length: extraWorkers }, (_, host) =>
    startWorker(path.join(folder, `host-${host}`)),
  );
  await Promise.all([serve, ...others].map(({ prints }) => prints(/"worker\.ready"/)));
  const { token } = await product.addUser(["admin", "evaluator", "trainer"]);
  const rest = restClient(serve.url, token, 20_000);

  return {
    ...{ folder, home, logFile, sql, cli: product.cli, rest, isUp, serve: serve.child, workers },
    /** Registers one model with a replica on each of these servers. */
    async addModel(name: string, urls: string[]): Promise<string> {
      const [url, ...others] = urls;
      const { id } = await rest.post("/models/adopt", { url, model: name });
      for (const other of others) {
        const server = await rest.post("/servers", { url: other, name: other });
        await rest.post(`/models/${id}/replicas`, { serverId: server.id, servedName: name });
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
      stopping = true;
      await product.stop();
    },
  };
}
