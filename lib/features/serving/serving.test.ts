import fs from "node:fs";
import { eq } from "drizzle-orm";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { db } from "@/db/client";
import { servers } from "@/db/schema/models";
import { slurmMissing, startSlurmCluster } from "@/e2e/servers/slurm-cluster";
import { fakeWeights, registerTestCluster } from "@/e2e/support/clusters";
import { apiAs, attend, evaluate, operator } from "@/e2e/support/evaluating";
import { examCsv, importFiles } from "@/e2e/support/importing";
import { addUser, withInstallation } from "@/e2e/support/installation";
import { jobKinds } from "@/lib/job-kinds";
import { startWorker } from "@/lib/platform/jobs/worker";
import { send } from "@/lib/platform/outbound";
import { decrypt } from "@/lib/platform/secrets";
import { connectToServedModel } from "@/lib/platform/ssh/served-models";
import { readServing } from "./records";

const missing = slurmMissing();
withInstallation();
const soon = { timeout: 45_000, interval: 100 };

describe.skipIf(missing)(`on a real cluster${missing ? ` (skipped: ${missing})` : ""}`, () => {
  let slurm, cluster, worker, trainer, api, weights, first;

  beforeAll(async () => {
    [slurm, worker, trainer] = await Promise.all([
      startSlurmCluster(),
      startWorker(jobKinds),
      addUser("trainer"),
    ]);
    api = apiAs(trainer);
    cluster = await registerTestCluster(operator, slurm, { preamble: "set -x" });
    weights = await fakeWeights(slurm, "tuned");
    fs.writeFileSync(`${weights}/chat_template.jinja`, "{{ messages }}");
    fs.writeFileSync(`${weights}/modeling_tuned.py`, "print('code')");
  });
  afterAll(async () => {
    await worker.stop();
    await slurm.stop();
  });

  async function reach({ id }, ...statuses) {
    await expect.poll(async () => (await operator.serving.get({ id })).status, soon).toBeOneOf(statuses);
    return operator.serving.get({ id });
  }
  const start = (request, by = api) => by.serving.start({ clusterId: cluster.id, weights, ...request });
  const serve = async (request, by) => reach(await start(request, by), "ready", "failed");
  const stop = async ({ id }) => reach(await operator.serving.stop({ id }), "ended");
  const modelOf = (serving) => operator.models.get(serving.model);
  const inQueue = () => slurm.command("squeue", "-h");

  it("refuses what would only waste time in the queue", async () => {
    const pickled = await fakeWeights(slurm, "pickled");
    fs.renameSync(`${pickled}/model.safetensors`, `${pickled}/pytorch_model.bin`);
    await expect(start({ weights: pickled })).rejects.toThrow("can hold code");
    fs.writeFileSync(`${pickled}/adapter_config.json`, "{}");
    await expect(start({ weights: pickled })).rejects.toThrow("only an adapter");
    await expect(start({ weights: `${slurm.folder}/absent` })).rejects.toThrow("not a folder");
    await expect(start({ weights: "some/model" })).rejects.toThrow("cannot download");
    await expect(start({ minutes: 61 })).rejects.toThrow("at most 60");
    await expect(start({ gpus: 5 })).rejects.toThrow("4 GPU");
    expect((await api.serving.list({})).total).toBe(0);
  });

  it("serves weights once, as the trainer's model, behind a key that is in no script, log or command line", async () => {
    const [one, other] = await Promise.all([start({ gpus: 2 }), start({})]);
    expect(other.id).toBe(one.id);
    first = await reach(one, "ready", "failed");
    expect(first).toMatchObject({ status: "ready", checksum: expect.stringMatching(/^[0-9a-f]{64}$/) });
    expect(await api.models.get(first.model)).toMatchObject({
      name: "tuned",
      status: "ready",
      cluster: "Test cluster",
      owner: { id: trainer.id },
      evaluable: true,
      cleared: false,
    });

    const folder = `${slurm.workFolder}/serving/${first.id}`;
    const files = fs
      .readdirSync(folder)
      .map((name) => fs.readFileSync(`${folder}/${name}`, "utf8"))
      .join();
    const [, view] = /Chat template: (.*)\/chat_template\.jinja/.exec(files);
    expect(fs.readdirSync(view)).toEqual(["chat_template.jinja", "config.json", "model.safetensors"]);
    const commandLines = await slurm.command("ps", "-u", slurm.user, "-ww", "-o", "args");
    expect(files + commandLines).not.toContain(decrypt((await readServing(first.id)).encryptedKey));
    expect(fs.statSync(folder).mode & 0o777).toBe(0o700);

    expect((await api.serving.get(first)).slurm).toMatchObject({ state: "RUNNING", node: null });
    await expect(apiAs(await addUser("trainer")).serving.stop(first)).rejects.toMatchObject({
      code: "not_found",
    });
    await expect(operator.serving.log(first)).rejects.toThrow("does not show its log");
    expect(await operator.servers.list()).toEqual([]);
    await expect(operator.servers.clear({ id: first.id })).rejects.toThrow("cluster's clearance");
  });

  it("sends it close-hold questions only while its cluster is cleared, through a tunnel that reopens", async () => {
    const owner = apiAs(await addUser("evaluator"));
    const bank = await importFiles(owner, { "exam.csv": examCsv(8) });
    const request = { models: [first.model.id], tasks: [bank.name] };
    await expect(evaluate(request, owner)).rejects.toThrow("the cluster Test cluster is not");
    await operator.clusters.clear({ id: cluster.id });

    slurm.dropLink();
    await expect.poll(async () => (await api.serving.get(first)).slurm.phase, soon).toBe("unreachable");
    slurm.restoreLink();
    expect(await evaluate(request, owner)).toMatchObject({ status: "completed", results: [{ n: 8 }] });
    await operator.clusters.withdrawClearance({ id: cluster.id });
    expect((await modelOf(first)).cleared).toBe(false);
  });

  it("stops calling a server whose time is up, even before Slurm has been asked", async () => {
    await worker.stop();
    const itself = eq(servers.id, first.id);
    const [{ tunnel, url }] = await db().select().from(servers).where(itself);
    (await connectToServedModel(new URL(url).host)).destroy();
    await db()
      .update(servers)
      .set({ tunnel: { ...tunnel, until: new Date().toISOString() } })
      .where(itself);
    await expect(connectToServedModel(new URL(url).host)).rejects.toThrow("not being served");
    worker = await startWorker(jobKinds);
    await expect.poll(async () => (await modelOf(first)).status, soon).toBe("ready");
  });

  it("releases the GPUs when stopped, even across a dropped link, and keeps the model and its scores", async () => {
    slurm.dropLink();
    await api.serving.stop(first);
    expect((await modelOf(first)).status).toBe("not-served");
    await expect.poll(async () => (await api.serving.get(first)).message, soon).toContain("keeps trying");
    expect(await inQueue()).not.toBe("");
    slurm.restoreLink();
    expect((await reach(first, "ended")).slurm.state).toBe("CANCELLED");
    expect(await inQueue()).toBe("");
    await expect(send({ url: `http://${first.id}.cluster.invalid`, sensitivity: "public" })).rejects.toThrow(
      "not being served",
    );
    expect((await operator.evaluations.list({})).evaluations).toHaveLength(1);
  });

  it("pauses an evaluation until the model is served again", async () => {
    const { id } = await api.evaluations.start({
      models: [first.model.id],
      tasks: ["doctrine-sample"],
      limit: 4,
    });
    const running = attend(id);
    const status = async () => (await api.evaluations.get({ id })).status;
    await expect.poll(status, soon).toBe("paused");
    const [known] = await api.serving.weights();
    expect(known).toEqual({ ...first.model, clusterId: cluster.id, weights });
    const again = await serve({});
    await running;
    expect([again.model, await status()]).toEqual([first.model, "completed"]);
    await stop(again);
  });

  it("knows the same weights again, from the Hub's cache too, and other weights as another model", async () => {
    await api.serving.remove(first);
    const cached = `${slurm.folder}/home/.cache/huggingface/hub/models--some--model`;
    fs.cpSync(weights, `${cached}/snapshots/abc`, { recursive: true });
    fs.mkdirSync(`${cached}/refs`);
    fs.writeFileSync(`${cached}/refs/main`, "abc");
    fs.writeFileSync(`${weights}/model.safetensors`, "trained further");
    const [same, changed] = await Promise.all([
      serve({ weights: "some/model" }),
      serve({ parentId: first.model.id }),
    ]);
    expect(await modelOf(same)).toMatchObject({ id: first.model.id, status: "ready" });
    expect(await modelOf(changed)).toMatchObject({
      name: "tuned (2)",
      kind: "fine-tuned",
      parent: first.model,
    });

    const copy = await serve({ name: "Plain base" }, apiAs(await addUser("trainer")));
    expect(await modelOf(copy)).toMatchObject({
      name: "Plain base",
      kind: "fine-tuned",
      parent: changed.model,
    });
    await stop(copy);

    await slurm.command("scancel", same.slurmId);
    expect((await reach(same, "ended", "failed")).message).toBe("The job was cancelled.");
    await worker.stop();
    await slurm.forgetJobs();
    worker = await startWorker(jobKinds);
    expect((await reach(changed, "ended", "failed")).message).toContain("no record");
    expect((await modelOf(changed)).status).toBe("not-served");
  });

  it("gives a trainer the cause of a failure but not its log, and never uses a server without a key", async () => {
    const serveCommand = 'echo "Zebra $MILBENCH_KEY: CUDA out of memory"; exit 1';
    const small = await registerTestCluster(operator, slurm, { name: "Small", serveCommand });
    const open = await fakeWeights(slurm, "open", { apiKey: "" });
    const [crashed, keyless] = await Promise.all([serve({ clusterId: small.id }), serve({ weights: open })]);
    expect(crashed).toMatchObject({
      status: "failed",
      model: null,
      message: expect.stringContaining("does not fit in memory"),
    });
    expect(JSON.stringify(await api.serving.get(crashed))).not.toContain("Zebra");
    expect((await operator.serving.log(crashed)).text).toContain("Zebra [key]");
    expect(keyless).toMatchObject({
      status: "failed",
      model: null,
      message: expect.stringContaining("without its key"),
    });
    expect(await inQueue()).toBe("");
  });
});
