import { type ChildProcess, execFile, spawn, spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { freePort } from "@/e2e/support/free-port";
import { configurationFiles, HOST_NAME } from "./slurm-configuration";
import { startRelay } from "./tcp-relay";

const USER = "milbench-test";
const DAEMONS = ["munged", "slurmctld", "slurmd", "sshd"] as const;
type Daemon = (typeof DAEMONS)[number];

/** Why no test cluster can start here, or null if one can. */
export function slurmMissing(): string | null {
  const reason = obstacle();
  if (reason && process.env.MILBENCH_TEST_SLURM === "required") throw new Error(`Not skipped: ${reason}.`);
  return reason;
}

function obstacle(): string | null {
  if (process.getuid?.() !== 0) return "the test cluster needs root";
  const absent = DAEMONS.filter((daemon) => !fs.existsSync(`/usr/sbin/${daemon}`));
  if (absent.length) return `the test cluster needs ${absent.join(", ")}; .ci/run names the packages`;
  const address = spawnSync("getent", ["ahostsv4", HOST_NAME], { encoding: "utf8" }).stdout;
  return address.startsWith("127.0.0.1 ") ? null : `the test cluster needs ${HOST_NAME} to be 127.0.0.1`;
}

async function until(what: string, check: () => Promise<unknown> | unknown): Promise<void> {
  for (const deadline = Date.now() + 45_000; Date.now() < deadline; await sleep(50)) {
    if (await Promise.resolve(check()).catch(() => false)) return;
  }
  throw new Error(`The test cluster waited in vain for ${what}.`);
}

/** A real sshd and a real one-node Slurm on loopback, whose jobs run as an unprivileged user. */
export async function startSlurmCluster({ cpus = 16 } = {}) {
  const folder = fs.mkdtempSync("/tmp/milbench-slurm-");
  const at = (name: string) => `${folder}/${name}`;
  const env = { PATH: "/usr/sbin:/usr/bin:/sbin:/bin", SLURM_CONF: at("slurm.conf") } as never;
  const command = async (program: string, ...args: string[]) =>
    (await promisify(execFile)(program, args, { env, encoding: "utf8" })).stdout.trim();

  // Another cluster may be adding the user at this moment. A password of * is unusable, but not locked.
  const newUser = ["--system", "--home-dir", "/", "--shell", "/bin/bash", "--password", "*", USER];
  await until("its user", () =>
    command("id", USER).catch(() => command("useradd", ...newUser).then(() => true)),
  );
  fs.chmodSync(folder, 0o755);
  fs.mkdirSync("/run/sshd", { recursive: true });
  for (const name of ["state", "spool", "home", "work", "bin"]) fs.mkdirSync(at(name));
  // Plain files would register too, but set no CUDA_VISIBLE_DEVICES.
  for (const gpu of [0, 1, 2, 3]) fs.symlinkSync("/dev/null", at(`gpu${gpu}`));
  fs.writeFileSync(at("munge.key"), randomBytes(1024), { mode: 0o600 });
  const ports = { controller: await freePort(), node: await freePort(), ssh: await freePort() };
  for (const [name, text] of Object.entries(configurationFiles({ folder, user: USER, cpus, ports }))) {
    fs.writeFileSync(at(name), text);
  }
  await command("chown", "-R", USER, at("home"), at("work"));

  const running = new Map<Daemon, ChildProcess>();
  function start(daemon: Daemon, ...args: string[]) {
    const log = fs.openSync(at(`${daemon}.log`), "a");
    // It ends with this process, however that ends.
    const tied = ["--pdeathsig", "TERM", `/usr/sbin/${daemon}`, ...args];
    running.set(daemon, spawn("setpriv", tied, { env, stdio: ["ignore", log, log], detached: true }));
    fs.closeSync(log);
  }
  async function end(daemon: Daemon) {
    const child = running.get(daemon);
    running.delete(daemon);
    if (child?.exitCode === null && child.kill("SIGKILL")) await once(child, "exit");
  }
  async function startSshd() {
    for (const name of ["host_key", "host_key.pub", "sshd.log"]) fs.rmSync(at(name), { force: true });
    await command("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", at("host_key"));
    start("sshd", "-D", "-e", "-f", at("sshd_config"));
    await until("sshd", () => fs.readFileSync(at("sshd.log"), "utf8").includes("Server listening"));
  }
  async function startSlurm() {
    start("slurmctld", "-D", "-c");
    await until("slurmctld", () => command("scontrol", "ping"));
    start("slurmd", "-D", "-c", "-N", "n1");
    await until("an idle node", async () => (await command("sinfo", "-h", "-o", "%t")) === "idle");
  }
  async function endSlurm() {
    await command("scancel", "--user", USER).catch(() => {});
    await until("its jobs to end", async () => (await command("squeue", "-h").catch(() => "")) === "");
    await Promise.all([end("slurmd"), end("slurmctld")]);
  }

  const munge = { socket: "sock", "key-file": "key", "pid-file": "pid", "seed-file": "seed" };
  start(
    "munged",
    "-F",
    "-f",
    ...Object.entries(munge).map(([flag, end]) => `--${flag}=${at(`munge.${end}`)}`),
  );
  await until("munged", () => fs.existsSync(at("munge.sock")));
  await Promise.all([startSlurm(), startSshd()]);
  const { close, ...relay } = await startRelay(ports.ssh);

  return {
    ...relay,
    host: "127.0.0.1",
    /** sshd's own port, which the relay's faults do not touch. */
    directPort: ports.ssh,
    user: USER,
    folder,
    workFolder: at("work"),
    /** First on the jobs' PATH. */
    binFolder: at("bin"),
    /** Runs a program as root, with this cluster's Slurm. */
    command,
    authorize: (publicKey: string) => fs.appendFileSync(at("authorized_keys"), `${publicKey.trim()}\n`),
    fingerprint: async () => (await command("ssh-keygen", "-lf", at("host_key.pub"))).split(" ")[1] as string,
    async changeHostKey() {
      await end("sshd");
      await startSshd();
      relay.dropLink();
      relay.restoreLink();
    },
    /** Ends every job and wipes the controller's memory, so that ids start again. */
    async forgetJobs() {
      await endSlurm();
      await startSlurm();
    },
    /** Moves a running job's time limit to now. Slurm looks at limits every 30 s. */
    expire: (slurmId: string) => command("scontrol", "update", `JobId=${slurmId}`, "EndTime=now+1"),
    async stop() {
      close();
      await endSlurm();
      await Promise.all(DAEMONS.map(end));
      fs.rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
    },
  };
}

export type SlurmCluster = Awaited<ReturnType<typeof startSlurmCluster>>;
