import fs from "node:fs";
import { afterAll, afterEach, beforeAll, describe, expect, it, vi } from "vitest";
import { db } from "@/db/client";
import { auditLog } from "@/db/schema/audit-log";
import { slurmMissing, startSlurmCluster } from "@/e2e/servers/slurm-cluster";
import { registerTestCluster, testClusterDefinition } from "@/e2e/support/clusters";
import { apiAs, operator } from "@/e2e/support/evaluating";
import { addUser, withInstallation } from "@/e2e/support/installation";
import { batchHeader } from "@/lib/core/slurm/header";
import { generateKey } from "@/lib/platform/ssh";
import { cancelClusterJob, clusterJobStatus, openCluster, readCluster, submitClusterJob } from "./index";

const missing = slurmMissing();
const { home } = withInstallation();
const { clusters } = operator;
const soon = { timeout: 15_000, interval: 100 };
const outcomes = ({ checks }) =>
  Object.fromEntries(checks.map(({ name, outcome, message }) => [name, `${outcome}: ${message}`]));

it("refuses a definition beside its field, and never contacts a cluster without SSH", async () => {
  const base = { name: "By hand", access: "none", workFolder: "/scratch/x" };
  const { id, state, publicKey } = await clusters.add(base);
  expect([state, publicKey]).toEqual(["no-ssh", null]);
  await expect(clusters.test({ id })).rejects.toThrow("without SSH");
  await expect(clusters.add({ ...base, name: "BY HAND" })).rejects.toThrow("already named");
  for (const wrong of [
    { host: "-oProxyCommand=id" },
    { user: "a b" },
    { workFolder: "~/x" },
    { partiton: "gpu" },
  ]) {
    await expect(clusters.add({ ...base, name: "Other", ...wrong })).rejects.toMatchObject({
      code: "invalid",
    });
  }
});

describe.skipIf(missing)(`on a real cluster${missing ? ` (skipped: ${missing})` : ""}`, () => {
  let slurm;
  let count = 0;
  const named = () => ({ name: `Cluster ${++count}` });
  const add = (changes = {}) => clusters.add({ ...testClusterDefinition(slurm), ...named(), ...changes });
  const confirm = async (id, hop = "login") =>
    clusters.confirm({ id, hop, fingerprint: await slurm.fingerprint() });
  const tool = (name, code) =>
    fs.writeFileSync(`${slurm.binFolder}/${name}`, `#!/bin/sh\n${code}\n`, { mode: 0o755 });

  beforeAll(async () => {
    slurm = await startSlurmCluster();
  });
  afterEach(() => slurm.restoreLink());
  afterAll(() => slurm.stop());

  it("says at each step of setting up what is still missing", async () => {
    const { id, publicKey, definition } = await add({ maxHours: 2, workFolder: `${slurm.binFolder}/x` });
    const test = async () => outcomes(await clusters.test({ id }));
    expect(await test()).toEqual({ "Sign-in": expect.stringMatching(/^failed.*confirm/) });
    expect((await clusters.scan({ id })).fingerprint).toBe(await slurm.fingerprint());
    await expect(clusters.confirm({ id, fingerprint: "SHA256:other" })).rejects.toThrow("not that one");
    await confirm(id);
    expect((await test())["Sign-in"]).toMatch(/Permission denied.*authorized_keys.*sign-in/);
    expect((await clusters.get({ id })).state).toBe("needs-sign-in");

    // A refused sign-in is not tried again at once, lest the site lock the account.
    const tries = slurm.carried.connections;
    await expect(openCluster(await readCluster(id)).run("true")).rejects.toMatchObject({
      kind: "needs-sign-in",
    });
    expect(slurm.carried.connections).toBe(tries);

    slurm.authorize(publicKey);
    expect(await test()).toMatchObject({
      "Sign-in": expect.stringContaining(`passed: Signed in as ${slurm.user}`),
      Slurm: expect.stringMatching(/^passed: slurm.*without accounting/),
      "Work folder": expect.stringMatching(/^failed.*Permission denied/),
      "Largest job": expect.stringMatching(/^warning.*gpu has a time limit of 60 minutes/),
      Axolotl: expect.stringMatching(/^failed.*preamble/),
      Serving: expect.stringMatching(/^passed/),
    });
    tool("boxed", 'shift; echo "axolotl, version $VERSION"');
    const fixed = { ...definition, id, maxHours: 1, workFolder: slurm.workFolder, wrapper: "boxed" };
    await clusters.update({ ...fixed, preamble: "export VERSION=0.9.2", serveCommand: "if" });
    expect(await test()).toMatchObject({
      Axolotl: expect.stringMatching(/^warning.*0\.9\.2/),
      Serving: expect.stringMatching(/^failed/),
    });
    await clusters.update({ ...fixed, preamble: "export VERSION=0.21.0" });
    expect(Object.values(await test()).filter((line) => !line.startsWith("passed"))).toEqual([]);
    expect(await slurm.command("squeue", "-h")).toBe("");
  });

  it("keeps a private key out of replies, records and files, and addresses from trainers", async () => {
    const { privateKey, publicKey } = await generateKey();
    await expect(add({ privateKey: publicKey })).rejects.toThrow("not a private key");
    const cluster = await registerTestCluster(operator, slurm, {
      ...named(),
      privateKey: privateKey.replaceAll("\n", "\r\n"),
    });
    expect(cluster.publicKey).toBe(publicKey);
    await openCluster(await readCluster(cluster.id)).run("true");
    const files = fs
      .readdirSync(home, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile());
    const texts = files.map(({ parentPath, name }) => fs.readFileSync(`${parentPath}/${name}`, "utf8"));
    const stored = [cluster, await readCluster(cluster.id), await db().select().from(auditLog), texts];
    expect(JSON.stringify(stored)).not.toContain(privateKey.split("\n")[3]);

    const seen = JSON.stringify(await apiAs(await addUser("trainer")).clusters.choices());
    expect(seen).toContain('"gpusPerNode":4');
    expect(seen).not.toMatch(new RegExp(`127\\.0|${slurm.user}|ssh-|/tmp|vllm`));
  });

  it("withdraws clearance and the confirmed key when the address changes, but not for another setting", async () => {
    const { id, definition } = await registerTestCluster(operator, slurm, named());
    await expect(clusters.clear({ id, host: "elsewhere" })).rejects.toThrow("just been changed");
    await clusters.clear({ id });
    expect(await clusters.update({ ...definition, id, qos: "long" })).toMatchObject({
      cleared: true,
      state: "untested",
    });
    expect(await clusters.update({ ...definition, id, port: slurm.directPort })).toMatchObject({
      cleared: false,
      state: "unconfirmed",
    });
  });

  it("signs in with the site's own configuration, which cannot switch host keys off", async () => {
    const { privateKey, publicKey } = await generateKey();
    slurm.authorize(publicKey);
    fs.writeFileSync(`${home}/site key`, privateKey, { mode: 0o600 });
    const entry = `Host hpc\nHostName 127.0.0.1\nPort ${slurm.port}\nUser ${slurm.user}\nIdentityFile "${home}/site key"\nIdentityAgent none\nStrictHostKeyChecking no\n`;
    fs.writeFileSync(`${home}/site config`, entry, { mode: 0o600 });
    vi.stubEnv("MILBENCH_SSH_CONFIG", `${home}/site config`);
    const { id } = await add({ access: "site", host: "hpc", port: null, user: "" });
    await confirm(id);
    await clusters.signIn({ id });
    const link = openCluster(await readCluster(id));
    expect((await link.run("id -un")).stdout.trim()).toBe(slurm.user);
    await slurm.changeHostKey();
    await expect.poll(() => link.run("true").catch((error) => error.kind), soon).toBe("host-key");
  });

  it("checks the jump host's key as well as the login node's", async () => {
    const { id, publicKey } = await add({
      jumpHost: slurm.host,
      jumpPort: slurm.port,
      port: slurm.directPort,
    });
    slurm.authorize(publicKey);
    await expect(confirm(id)).rejects.toThrow("jump host's fingerprint first");
    await confirm(id, "jump");
    await confirm(id);
    const run = async () =>
      openCluster(await readCluster(id))
        .run("true")
        .then(
          () => "ran",
          (error) => error.kind,
        );
    expect(await run()).toBe("ran");

    await slurm.changeHostKey();
    await expect.poll(run, soon).toBe("host-key");
    await expect(confirm(id)).rejects.toThrow(/milbench-jump has changed/);
    await confirm(id, "jump");
    expect(outcomes(await clusters.test({ id }))["Sign-in"]).toMatch(/milbench-login has changed/);
    expect((await clusters.get({ id })).state).toBe("host-key");
    await confirm(id);
    expect(await run()).toBe("ran");
  });

  it("asks once for all jobs, and tells unreachable from unknown from ended", async () => {
    const { id, definition } = await registerTestCluster(operator, slurm, { ...named(), pollSeconds: 600 });
    let cluster = await readCluster(id);
    const names = ["mb-one", "mb-two", "mb-three"];
    for (const name of names) {
      const job = { name, folder: `${slurm.workFolder}/${name}`, nodes: 1, gpusPerNode: 0, minutes: 5 };
      await submitClusterJob(cluster, {
        ...job,
        script: `${batchHeader(cluster.settings, job)}\nsleep 60\n`,
      });
    }
    tool("squeue", 'echo >>"$HOME/asked"; exec /usr/bin/squeue "$@"');
    const statuses = () => Promise.all(names.map((name) => clusterJobStatus(cluster, name)));
    for (const _ of [1, 2, 3]) await statuses();
    expect(fs.readFileSync(`${slurm.folder}/home/asked`, "utf8")).toBe("\n");

    await clusters.update({ ...definition, id, pollSeconds: 0.1 });
    cluster = await readCluster(id);
    const phases = async () => (await statuses()).map(({ phase, state }) => `${phase} ${state}`);
    await cancelClusterJob(cluster, "mb-one");
    await expect.poll(phases, soon).toEqual(["ended CANCELLED", "running RUNNING", "running RUNNING"]);
    await expect(clusters.remove({ id })).rejects.toThrow("still has jobs");
    slurm.dropLink();
    await expect
      .poll(phases, soon)
      .toEqual(["ended CANCELLED", "unreachable RUNNING", "unreachable RUNNING"]);
    await slurm.forgetJobs();
    slurm.restoreLink();
    await expect.poll(phases, soon).toEqual(["ended CANCELLED", "unknown RUNNING", "unknown RUNNING"]);
    await clusters.remove({ id });
    await expect(clusters.get({ id })).rejects.toMatchObject({ code: "not_found" });
  });
});
