import { type SpawnOptions, spawn, spawnSync } from "node:child_process";
import { randomBytes, randomInt } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import path from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import postgres from "postgres";
import { Refusal } from "@/lib/core/errors";
import { type Binaries, findBinaries } from "./binaries";

// PostgreSQL refuses to run as root.
const NOBODY = 65_534;
const user = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : {};
const NOT_READY = "57P03";
/** On Linux, a program can use a folder that was opened for it, even below one that it may not enter. */
const OPENED_FOLDER = "/proc/self/fd/3";

interface Access {
  port: number;
  password: string;
}

const urlOf = ({ port, password }: Access) => `postgres://milbench:${password}@127.0.0.1:${port}/postgres`;

async function stateOf(access: Access): Promise<"ready" | "busy" | "absent"> {
  const client = postgres(urlOf(access), { max: 1, connect_timeout: 5, fetch_types: false });
  try {
    await client`select 1`;
    return "ready";
  } catch (error) {
    return (error as { code?: string }).code === NOT_READY ? "busy" : "absent";
  } finally {
    await client.end({ timeout: 0 });
  }
}

async function isFree(port: number): Promise<boolean> {
  const listener = net.createServer().listen(port, "127.0.0.1");
  return once(listener, "listening").then(
    () => once(listener.close(), "close").then(() => true),
    () => false,
  );
}

/** The files and the process of the private PostgreSQL in one data folder. Callers hold its lock. */
export class Cluster {
  private readonly folder: string;
  private readonly data: string;
  private readonly accessFile: string;
  private readonly logFile: string;
  private readonly pidFile: string;
  /** The path by which PostgreSQL's own user reaches `folder`. */
  private seenAs: string;

  constructor(private readonly home: string) {
    this.folder = path.join(home, "postgres");
    this.seenAs = this.folder;
    this.data = path.join(this.folder, "data");
    this.pidFile = path.join(this.data, "postmaster.pid");
    this.accessFile = path.join(home, "postgres.json");
    this.logFile = path.join(home, "postgres.log");
  }

  /** Adopts the running server, or starts one, and gives its address. */
  async ensureRunning(): Promise<string> {
    const access = this.readAccess();
    if (fs.existsSync(this.pidFile) && (await this.settled(access))) return urlOf(access);
    this.letUserIn();
    const versionFile = path.join(this.data, "PG_VERSION");
    const major = fs.existsSync(versionFile) ? Number(fs.readFileSync(versionFile, "utf8")) : undefined;
    const binaries = this.binaries(major);
    if (major === undefined) await this.create(binaries, access);
    // After a kill, the old server's children need a moment to notice and leave.
    for (let attempt = 0; attempt < 12; attempt++) {
      while (!(await isFree(access.port))) access.port = randomInt(20_000, 30_000);
      this.writeAccess(access);
      if (await this.start(binaries, access)) return urlOf(access);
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

  private async settled(access: Access): Promise<boolean> {
    for (;;) {
      const state = await stateOf(access);
      if (state !== "busy") return state === "ready";
      await sleep(50);
    }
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

  private readAccess(): Access {
    if (fs.existsSync(this.accessFile)) return JSON.parse(fs.readFileSync(this.accessFile, "utf8"));
    if (fs.existsSync(this.data)) {
      throw new Refusal("invalid", `${this.accessFile}, which holds the database's password, is missing.`);
    }
    const access = { port: randomInt(20_000, 30_000), password: randomBytes(24).toString("hex") };
    this.writeAccess(access);
    return access;
  }

  private writeAccess(access: Access): void {
    const text = JSON.stringify(access);
    if (fs.existsSync(this.accessFile) && fs.readFileSync(this.accessFile, "utf8") === text) return;
    fs.writeFileSync(`${this.accessFile}.draft`, text, { mode: 0o600, flush: true });
    fs.renameSync(`${this.accessFile}.draft`, this.accessFile);
  }

  private letUserIn(): void {
    fs.mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    if (!user.uid) return;
    fs.chmodSync(this.home, fs.statSync(this.home).mode | 0o011);
    fs.chownSync(this.folder, NOBODY, NOBODY);
    const reached = [this.folder, OPENED_FOLDER].find((folder) =>
      this.asUser(
        "ignore",
        (options) => spawnSync("test", ["-d", folder, "-a", "-w", folder], options).status === 0,
      ),
    );
    if (!reached) throw this.outOfReach();
    this.seenAs = reached;
  }

  private outOfReach(): Refusal {
    return new Refusal(
      "invalid",
      `PostgreSQL does not run as root, and no other user can reach ${this.home}. ` +
        "Set MILBENCH_HOME to a folder whose parents everyone may enter, such as /var/lib/milbench.",
    );
  }

  private binaries(major: number | undefined): Binaries {
    try {
      return findBinaries(this.home, user, major);
    } catch (error) {
      // The npm build runs from the data folder, by its real path.
      throw this.seenAs === this.folder ? error : this.outOfReach();
    }
  }

  /** Launches a program as PostgreSQL's user, with the folder open. */
  private asUser<Result>(
    output: "ignore" | "pipe" | number,
    launch: (options: SpawnOptions) => Result,
  ): Result {
    const opened = fs.openSync(this.folder, "r");
    try {
      return launch({ ...user, cwd: "/", stdio: ["ignore", output, output, opened] });
    } finally {
      fs.closeSync(opened);
    }
  }

  private async create({ folder, major }: Binaries, access: Access): Promise<void> {
    const draft = `${this.data}.draft`;
    const passwordFile = path.join(this.folder, "password");
    fs.rmSync(draft, { recursive: true, force: true });
    fs.writeFileSync(passwordFile, access.password, { mode: 0o644 });
    // Byte order for sorting, and Unicode for letter case in searches.
    const locale =
      major >= 17
        ? ["--locale-provider=builtin", "--builtin-locale=C.UTF-8"]
        : [`--lc-ctype=${process.platform === "darwin" ? "en_US" : "C"}.UTF-8`];
    const options = [
      "-D",
      path.join(this.seenAs, "data.draft"),
      "-U",
      "milbench",
      "-E",
      "UTF8",
      "--locale=C",
      ...locale,
    ];
    const auth = ["--auth=scram-sha-256", `--pwfile=${path.join(this.seenAs, "password")}`];
    const initdb = this.asUser("pipe", (how) =>
      spawn(path.join(folder, "initdb"), [...options, ...auth], how),
    );
    initdb.stdout?.resume();
    const [reason, [code]] = await Promise.all([
      initdb.stderr && text(initdb.stderr),
      once(initdb, "close"),
    ]).finally(() => fs.rmSync(passwordFile));
    if (code !== 0)
      throw new Refusal("unavailable", `PostgreSQL could not be set up in ${this.folder}: ${reason}`);
    fs.renameSync(draft, this.data);
  }

  private async start({ folder }: Binaries, access: Access): Promise<boolean> {
    const output = fs.openSync(this.logFile, "a", 0o600);
    const address = ["-h", "127.0.0.1", "-p", String(access.port), "-k", ""];
    // A failed statement's message and details would put questions in the log.
    const quiet = ["log_min_messages=log", "log_error_verbosity=terse", "log_min_error_statement=panic"];
    const options = [...quiet, "log_checkpoints=off", "max_connections=200"];
    const settings = options.flatMap((option) => ["-c", option]);
    const args = ["-D", path.join(this.seenAs, "data"), ...address, ...settings];
    // Detached, so that Ctrl-C reaches it only after its users have finished writing.
    const server = this.asUser(output, (how) =>
      spawn(path.join(folder, "postgres"), args, { ...how, detached: true }),
    );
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
