import { createHash, randomBytes, randomUUID } from "node:crypto";
import fs from "node:fs";
import { afterAll, afterEach, beforeAll, describe, expect, it, vi } from "vitest";
import { slurmMissing, startSlurmCluster } from "@/e2e/servers/slurm-cluster";
import { batchHeader } from "@/lib/core/slurm/header";
import { clusterSettings } from "@/lib/core/slurm/settings";
import { sh } from "@/lib/core/slurm/shell";
import { encrypt } from "@/lib/platform/secrets";
import { generateKey, scanHostKey, signOut } from "@/lib/platform/ssh";
import { cancelByName, readFile, readStates, run, submitOnce, upload, writeFile } from "./index";

const missing = slurmMissing();
const soon = { timeout: 15_000, interval: 100 };

describe.skipIf(missing)(`on a real Slurm${missing ? ` (skipped: ${missing})` : ""}`, () => {
  let slurm;
  let target;

  beforeAll(async () => {
    slurm = await startSlurmCluster();
    vi.stubEnv("MILBENCH_HOME", `${slurm.folder}/portal`);
    vi.stubEnv("MILBENCH_SECRET", "s".repeat(32));
    const { privateKey, publicKey } = await generateKey();
    slurm.authorize(publicKey);
    const login = { host: slurm.host, port: slurm.port, user: slurm.user, hostKey: null };
    const settings = clusterSettings.parse({ workFolder: slurm.workFolder });
    target = { id: "test", access: "key", login, jump: null, encryptedKey: encrypt(privateKey), settings };
    login.hostKey = await scanHostKey(target, "login");
  });
  afterEach(() => slurm.restoreLink());
  afterAll(async () => {
    await signOut(target);
    await slurm.stop();
  });

  function job(body, request = {}) {
    const name = `mb-test-${randomUUID()}`;
    const folder = `${slurm.workFolder}/${name}`;
    const header = batchHeader(target.settings, {
      name,
      folder,
      nodes: 1,
      gpusPerNode: 0,
      minutes: 5,
      ...request,
    });
    return { name, folder, script: `${header}\n${body}\n` };
  }
  const statusOf = async ({ name }, slurmId = null) =>
    (await readStates(target, [{ name, slurmId }])).get(name)?.status;
  const queued = async ({ name }) =>
    (await slurm.command("squeue", "-h", "-t", "all", "-n", name, "-o", "%i")).split("\n").filter(Boolean);
  const source = (bytes) => ({
    size: bytes.length,
    sha256: createHash("sha256").update(bytes).digest("hex"),
    read: vi.fn((offset) => [bytes.subarray(offset)]),
  });

  it("keeps text as text, leaves out the login's greeting, and tells exit 255 from a dead link", async () => {
    const text = `a'b "$(touch x)" \`id\` !! \\\n; * é`;
    const result = await run(target, sh`printf %s ${text}; cat >&2; exit 255`, { input: "given" });
    expect(result).toEqual({ code: 254, stdout: text, stderr: "given" });
    await expect(run(target, "sleep 3", { timeoutMs: 200 })).rejects.toMatchObject({ kind: "unreachable" });
  });

  it("runs more commands at once than sshd allows, on one login", async () => {
    await run(target, "true");
    const before = slurm.carried.connections;
    const numbers = Array.from({ length: 16 }, (_, number) => String(number));
    const results = await Promise.all(numbers.map((one) => run(target, sh`sleep 0.5; printf ${one}`)));
    expect(results.map(({ stdout }) => stdout)).toEqual(numbers);
    expect(slurm.carried.connections).toBe(before);
  });

  it("resumes an upload after a dropped link, and shows no file until it is whole", async () => {
    const bytes = randomBytes(12_000_000);
    const [path, file] = [`${slurm.workFolder}/data/set.jsonl`, source(bytes)];
    slurm.dropAfter(8_000_000);
    await expect(upload(target, path, file)).rejects.toMatchObject({ kind: "unreachable" });
    expect(fs.existsSync(path)).toBe(false);
    slurm.restoreLink();
    await upload(target, path, file);
    await upload(target, path, file);
    expect(file.read).toHaveBeenCalledTimes(2);
    expect(file.read.mock.lastCall[0]).toBeGreaterThan(3_000_000);
    expect(fs.readFileSync(path).equals(bytes)).toBe(true);
    expect(fs.statSync(path).mode & 0o777).toBe(0o600);
  });

  it("starts afresh from a damaged part, and refuses bytes that are not the promised ones", async () => {
    const [path, file] = [`${slurm.workFolder}/damaged`, source(Buffer.from("the whole text"))];
    await writeFile(target, `${path}.${file.sha256.slice(0, 16)}.part`, "THE");
    await upload(target, path, file);
    expect(fs.readFileSync(path, "utf8")).toBe("the whole text");
    const other = { ...file, read: () => [Buffer.from("some other txt")] };
    await expect(upload(target, `${path}2`, other)).rejects.toThrow("wrong checksum");
    const broken = {
      ...file,
      read: () =>
        (async function* () {
          yield await Promise.reject(new Error("unreadable"));
        })(),
    };
    await expect(upload(target, `${path}2`, broken)).rejects.toThrow("unreadable");
    await expect(writeFile(target, `${slurm.binFolder}/x`, "text")).rejects.toThrow("Permission denied");
  });

  it("reads a file from an offset, or its tail", async () => {
    const path = `${slurm.workFolder}/log`;
    await writeFile(target, path, "0123\n56789");
    const read = async (options) => String((await readFile(target, path, options)).bytes);
    const parts = [{ offset: 3, limit: 4 }, { offset: -3 }, { offset: -99 }, { offset: 99 }].map(read);
    expect(await Promise.all(parts)).toEqual(["3\n56", "789", "0123\n56789", ""]);
    expect((await readFile(target, path, { limit: 1 })).size).toBe(10);
    expect(await readFile(target, `${path}.absent`)).toBeNull();
    await writeFile(target, path, "");
    expect((await readFile(target, path)).size).toBe(0);
  });

  it("queues one job when the link drops during sbatch and five retries race", async () => {
    const slow = `${slurm.binFolder}/sbatch`;
    fs.writeFileSync(slow, `#!/bin/sh\ntouch submitting; sleep 1; exec /usr/bin/sbatch "$@"\n`, {
      mode: 0o755,
    });
    const one = job("true");
    const first = submitOnce(target, one).catch((error) => error);
    await vi.waitUntil(() => fs.existsSync(`${one.folder}/submitting`), { ...soon, interval: 10 });
    slurm.dropLink();
    expect(await first).toMatchObject({ kind: "unreachable" });
    slurm.restoreLink();
    const ids = await Promise.all([1, 2, 3, 4, 5].map(() => submitOnce(target, one)));
    fs.rmSync(slow);
    expect(await queued(one)).toEqual([...new Set(ids)]);
    expect(new Set(ids).size).toBe(1);
  });

  it("finds a job by name when its id was never saved, and says why it will not start", async () => {
    const long = job("true", { minutes: 600 });
    const id = await submitOnce(target, long);
    fs.rmSync(`${long.folder}/${long.name}.id`);
    expect(await submitOnce(target, long)).toBe(id);
    await expect
      .poll(() => statusOf(long), soon)
      .toMatchObject({ phase: "pending", reason: "PartitionTimeLimit" });
  });

  it("gives Slurm's refusal, and never takes the refused request's record for a job", async () => {
    const greedy = job("true", { gpusPerNode: 9 });
    for (const _ of [1, 2])
      await expect(submitOnce(target, greedy)).rejects.toThrow(/refused.*node configuration/);
    expect(await statusOf(greedy)).toBeUndefined();
  });

  it("reports success, failure and cancellation in one query, then a forgotten job as absent", async () => {
    const jobs = [
      job('echo "$CUDA_VISIBLE_DEVICES"', { gpusPerNode: 2 }),
      job("exit 3"),
      job("false; true"),
      job("sleep 60"),
    ];
    const ids = await Promise.all(jobs.map((one) => submitOnce(target, one)));
    await expect.poll(() => statusOf(jobs[3]), soon).toMatchObject({ state: "RUNNING", node: "n1" });
    const { startedAt, endsAt } = await statusOf(jobs[3]);
    expect(Date.parse(endsAt) - Date.parse(startedAt)).toBe(300_000);
    await cancelByName(target, jobs[3]);
    const watched = jobs.map(({ name }, at) => ({ name, slurmId: ids[at] }));
    const endings = async () => {
      const seen = await readStates(target, watched);
      return jobs
        .map(({ name }) => seen.get(name).status)
        .map(({ state, exitCode }) => `${state} ${exitCode}`);
    };
    await expect.poll(endings, soon).toEqual(["COMPLETED 0", "FAILED 3", "FAILED 1", "CANCELLED 0"]);
    expect(fs.readFileSync(`${jobs[0].folder}/slurm.log`, "utf8")).toContain("0,1\n");

    await slurm.forgetJobs();
    expect((await readStates(target, watched)).size).toBe(0);
    fs.rmSync(`${jobs[0].folder}/${jobs[0].name}.id`);
    expect(await submitOnce(target, jobs[0])).toBe(ids[0]);
    expect(await queued(jobs[0])).toEqual([]);
  });

  it("never submits a job that was cancelled first", async () => {
    const late = job("true");
    await cancelByName(target, late);
    await expect(submitOnce(target, late)).rejects.toThrow("cancelled before");
    expect(await queued(late)).toEqual([]);
  });

  it("takes an error from squeue, even with exit 0, as no answer and not as absence", async () => {
    const stub = `${slurm.binFolder}/squeue`;
    fs.writeFileSync(stub, "#!/bin/sh\necho 'slurm_load_jobs error: Socket timed out on send/recv' >&2\n", {
      mode: 0o755,
    });
    const one = job("true");
    await expect(statusOf(one)).rejects.toThrow("controller does not answer");
    await expect(submitOnce(target, one)).rejects.toThrow("controller does not answer");
    fs.rmSync(stub);
    expect(await queued(one)).toEqual([]);
  });

  it("runs nothing on a host whose key has changed", async () => {
    await slurm.changeHostKey();
    const touch = () => run(target, sh`touch ${`${slurm.workFolder}/ran`}`).catch((error) => error.kind);
    await expect.poll(touch, soon).toBe("host-key");
    expect(fs.existsSync(`${slurm.workFolder}/ran`)).toBe(false);
  });
});
