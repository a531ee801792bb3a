import fs from "node:fs";
import path from "node:path";
import postgres from "postgres";
import { lock } from "proper-lockfile";
import { backoff } from "@/db/client";
import { describeDefect, log } from "@/lib/platform/log";
import { ServerProcess } from "./server-process";

/** Each user keeps one connection of this name open, so the server itself knows who is left. */
const USER_MARK = "milbench user";

export interface PrivateServer {
  url: string;
  /** Stops the server too, unless another process still uses it. */
  release(): Promise<void>;
}

async function exclusively<Result>(home: string, work: () => Promise<Result>): Promise<Result> {
  const unlock = await lock(path.join(home, "postgres"), {
    realpath: false,
    stale: 10_000,
    retries: { retries: 2400, factor: 1, minTimeout: 50 },
  });
  try {
    return await work();
  } finally {
    await unlock();
  }
}

/** Starts or adopts the PostgreSQL in the data folder, and starts it again whenever it dies. */
export async function openPrivateServer(home: string): Promise<PrivateServer> {
  fs.mkdirSync(path.dirname(home), { recursive: true });
  fs.mkdirSync(home, { recursive: true, mode: 0o700 });
  const server = new ServerProcess(home);
  const { url, presence } = await exclusively(home, async () => {
    const url = await server.ensureRunning();
    const connection = { application_name: USER_MARK };
    const presence = postgres(url, { max: 1, max_lifetime: null, fetch_types: false, backoff, connection });
    await presence`select 1`;
    return { url, presence };
  });

  let checking: Promise<unknown> | undefined;
  const watch = setInterval(() => {
    checking ??= presence`select 1`
      .catch(() => exclusively(home, () => server.ensureRunning()))
      .catch((error) => log("error", "postgres.restart", describeDefect(error)))
      .finally(() => {
        checking = undefined;
      });
  }, 1000).unref();

  async function release() {
    clearInterval(watch);
    await checking;
    await exclusively(home, async () => {
      const others = await presence`set application_name = 'milbench leaving'`
        .then(() => presence`select 1 from pg_stat_activity where application_name = ${USER_MARK}`)
        .catch(() => undefined);
      await presence.end({ timeout: 0 });
      if (others?.length === 0) await server.stop();
    });
  }
  return { url, release };
}
