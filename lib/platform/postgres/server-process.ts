import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import postgres from "postgres";
import { Refusal } from "@/lib/core/errors";
import { type Access, readAccess, urlOf, withFreePort } from "./access";
import { createData } from "./create-data";
import { type Launcher, openLauncher } from "./launcher";

const NOT_READY = "57P03";

/** Waits for a server that is starting or stopping. */
async function answers(access: Access): Promise<boolean> {
  for (;;) {
    const client = postgres(urlOf(access), { max: 1, connect_timeout: 5, fetch_types: false });
    try {
      await client`select 1`;
      return true;
    } catch (error) {
      if ((error as { code?: string }).code !== NOT_READY) return false;
    } finally {
      await client.end({ timeout: 0 });
    }
    await sleep(50);
  }
}

/** The process of the private PostgreSQL in one data folder. Callers hold its lock. */
export class ServerProcess {
  private readonly folder: string;
  private readonly logFile: string;
  private readonly pidFile: string;

  constructor(private readonly home: string) {
    this.folder = path.join(home, "postgres");
    this.pidFile = path.join(this.folder, "data", "postmaster.pid");
    this.logFile = path.join(home, "postgres.log");
  }

  /** Adopts the running server, or starts one, and gives its address. */
  async ensureRunning(): Promise<string> {
    const data = path.join(this.folder, "data");
    let access = readAccess(this.home, fs.existsSync(data));
    if (fs.existsSync(this.pidFile) && (await answers(access))) return urlOf(access);
    const versionFile = path.join(data, "PG_VERSION");
    const major = fs.existsSync(versionFile) ? Number(fs.readFileSync(versionFile, "utf8")) : undefined;
    const launcher = openLauncher(this.home, this.folder, major);
    if (major === undefined) await createData(this.folder, launcher, access.password);
    // After a kill, the old server's children need a moment to notice and leave.
    for (let attempt = 0; attempt < 12; attempt++) {
      access = await withFreePort(this.home, access);
      if (await this.start(launcher, access)) return urlOf(access);
      if (attempt === 5 && !this.serverPid()) fs.rmSync(this.pidFile, { force: true });
      await sleep(400);
    }
    const lastLines = fs.readFileSync(this.logFile, "utf8").trim().split("\n").slice(-3).join("\n");
    throw new Refusal("unavailable", `PostgreSQL did not start. ${this.logFile} ends:\n${lastLines}`);
  }

  async stop(): Promise<void> {
    if (!fs.existsSync(this.pidFile)) return;
    process.kill(this.recordedPid(), "SIGINT");
    for (let waited = 0; waited < 60_000 && fs.existsSync(this.pidFile); waited += 5) await sleep(5);
  }

  private recordedPid(): number {
    return Number.parseInt(fs.readFileSync(this.pidFile, "utf8"), 10);
  }

  /** After a reboot, the number in the pid file may belong to some other program. */
  private serverPid(): number | undefined {
    if (!fs.existsSync(this.pidFile)) return undefined;
    const pid = this.recordedPid();
    const listing = spawnSync("ps", ["-o", "stat=,comm=", "-p", String(pid)], { encoding: "utf8" });
    return listing.error || /^[^Z].*postgres/.test(listing.stdout.trim()) ? pid : undefined;
  }

  private async start({ seen, launch }: Launcher, access: Access): Promise<boolean> {
    const output = fs.openSync(this.logFile, "a", 0o600);
    const address = ["-h", "127.0.0.1", "-p", String(access.port), "-k", ""];
    // A failed statement's message and details would put questions in the log.
    const quiet = ["log_min_messages=log", "log_error_verbosity=terse", "log_min_error_statement=panic"];
    const options = [...quiet, "log_checkpoints=off", "max_connections=200"];
    const settings = options.flatMap((option) => ["-c", option]);
    // Detached, so that Ctrl-C reaches it only after its users have finished writing.
    const server = launch("postgres", ["-D", seen("data"), ...address, ...settings], {
      output,
      detached: true,
    });
    server.unref();
    fs.closeSync(output);
    while (server.exitCode === null && server.signalCode === null) {
      await sleep(10);
      if (this.reportsReady(server.pid)) return true;
    }
    return false;
  }

  /** The pid file's eighth line is the server's own word on its state, which pg_ctl reads too. */
  private reportsReady(pid: number | undefined): boolean {
    try {
      const lines = fs.readFileSync(this.pidFile, "utf8").split("\n");
      return Number(lines[0]) === pid && lines[7]?.trim() === "ready";
    } catch {
      return false;
    }
  }
}
