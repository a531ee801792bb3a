import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Fault } from "@/e2e/servers/model-server";
import { type Site, until } from "./site";
import type { Workload } from "./workloads";

export interface Scene {
  site: Site;
  /** The work that is under way when the fault begins. */
  during: Workload;
  random(): number;
}

/** Returns once the fault has ended. */
export type Strike = (scene: Scene) => Promise<void>;

const pidsFrom = (...args: string[]) =>
  spawnSync("pgrep", args, { encoding: "utf8" }).stdout.split("\n").filter(Boolean).map(Number);

/** `serve`'s own worker, or its web server, which renames itself. */
const childOfServe = ({ serve }: Site, pattern: string) =>
  until(pattern, () => pidsFrom("-P", String(serve.pid), "-f", pattern)[0]);

const killWorker: Strike = async ({ site, random }) => {
  const own = await childOfServe(site, "worker\\.js");
  const others = await until(
    "a worker",
    () => site.workers.size > 0 && [...site.workers].flatMap(({ pid }) => pid ?? []),
  );
  const choices = [[own], others, [own, ...others]];
  for (const pid of choices[Math.floor(random() * choices.length)] ?? []) process.kill(pid, "SIGKILL");
};

const killWeb: Strike = async ({ site }) =>
  void process.kill(await childOfServe(site, "next-server"), "SIGKILL");

/** The server alone, or with all its processes, as when its host loses power. */
const killPostgres: Strike = async ({ site, random }) => {
  const server = Number.parseInt(
    fs.readFileSync(path.join(site.home, "postgres/data/postmaster.pid"), "utf8"),
    10,
  );
  const children = random() < 0.5 ? pidsFrom("-P", String(server)) : [];
  process.kill(server, "SIGKILL");
  // Some have left by now, on seeing the server go.
  if (children.length > 0) spawnSync("kill", ["-9", ...children.map(String)]);
};

const fillDisk: Strike = async ({ site, random }) => {
  const filler = path.join(site.home, "filler");
  const file = fs.openSync(filler, "w");
  try {
    const block = Buffer.alloc(2 ** 20);
    for (;;) fs.writeSync(file, block);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ENOSPC") throw error;
  } finally {
    fs.closeSync(file);
  }
  // Needing a new file for its write-ahead log is the worse case: PostgreSQL then stops altogether.
  const endLogFile = () => site.sql`select pg_logical_emit_message(false, '', ''), pg_switch_wal()`;
  if (random() < 0.5)
    await until(
      "PostgreSQL to stop",
      () =>
        endLogFile().then(
          () => false,
          () => true,
        ),
      30,
      0,
    );
  await sleep(1000 + 2000 * random());
  fs.rmSync(filler);
};

/** On one replica or on all: every request for a while, or about half of them. */
const failRequests =
  (how: Fault["with"]): Strike =>
  async ({ during, random }) => {
    const servers = random() < 0.5 ? during.servers : during.servers.slice(0, 1);
    const failed = () => servers.reduce((sum, { requests }) => sum + requests.failed, 0);
    const [before, partly, lasting] = [failed(), random() < 0.5, 200 + 1500 * random()];
    for (const server of servers)
      server.fail({ with: how, when: partly ? () => Math.random() < 0.5 : undefined });
    await until("a request to fail", () => failed() > before);
    await sleep(lasting);
    for (const server of servers) server.heal();
  };

export const PROCESS_FAULTS = {
  "kill -9 a worker": killWorker,
  "kill -9 the web server": killWeb,
  "kill -9 PostgreSQL": killPostgres,
};

export const DISK_FAULTS = { "full disk": fillDisk };

export const SERVER_FAULTS = {
  "HTTP 429": failRequests(429),
  "HTTP 500": failRequests(500),
  "malformed JSON": failRequests("malformed"),
  "cut reply": failRequests("cut"),
  hang: failRequests("hang"),
};

/** Mounts a small disk of its own on `folder`. Gives the reason if this user or system cannot. */
export function mountSmallDisk(folder: string): { unmount(): void } | { reason: string } {
  const mount = spawnSync("mount", ["-t", "tmpfs", "-o", "size=400m,mode=0700", "tmpfs", folder], {
    encoding: "utf8",
  });
  if (mount.status !== 0) return { reason: mount.error?.message ?? mount.stderr.trim() };
  return { unmount: () => void execFileSync("umount", ["--lazy", folder]) };
}
