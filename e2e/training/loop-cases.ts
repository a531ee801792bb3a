import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { unzipSync } from "fflate";
import { expect, test } from "vitest";
import { startModelServer } from "@/e2e/servers/model-server";
import { apiAs, evaluate, operator } from "@/e2e/support/evaluating";
import { solveSum } from "@/e2e/support/exam";
import { examCsv, importFiles } from "@/e2e/support/importing";
import { addUser } from "@/e2e/support/installation";
import { EVERY_STEP, eventually, site, uploadOf } from "./site";

/** A board shared with trainers, whose columns a model that knows its sums has opened with 12 questions each. */
async function boardOf(banks) {
  const owner = apiAs(await addUser("evaluator"));
  const server = await startModelServer({ answer: solveSum, models: [`incumbent-${crypto.randomUUID()}`] });
  const model = await operator.models.adopt({ url: server.url, model: server.model });
  await operator.servers.clear({ id: model.replicas[0].serverId });
  for (const { name, closeHold = false, granted } of banks) {
    const { id } = await importFiles(
      owner,
      { "exam.csv": examCsv(20, { marker: `${name}-question ` }) },
      { name, public: !closeHold },
    );
    if (granted) await owner.datasets.setRight({ id, email: site.trainer.email, right: "scores", granted });
  }
  const tasks = banks.map(({ name }) => name);
  await evaluate({ models: [model.id], tasks, limit: 12 }, owner);
  const { id } = await owner.boards.create({
    name: tasks[0],
    tasks,
    modelIds: [model.id],
    roles: ["trainer"],
  });
  return { id, model, server };
}

const scoredOn = async (id) =>
  Object.fromEntries(
    (await site.api.boards.get({ id })).rows.map(({ model, cells }) => [
      model.name,
      cells.flatMap(({ task, state }) => (state === "scored" ? task : [])),
    ]),
  );

/** Unpacks a job's bundle on the cluster, and gives a function that submits it there and gives its results. */
async function unpackBundle(id) {
  const files = unzipSync(
    new Uint8Array(await new Response(await site.api.training.bundle({ id })).arrayBuffer()),
  );
  const folder = `${site.slurm.workFolder}/${Object.keys(files)[0].split("/")[0]}`;
  fs.mkdirSync(`${folder}/data`, { recursive: true });
  for (const [name, bytes] of Object.entries(files))
    fs.writeFileSync(`${site.slurm.workFolder}/${name}`, bytes);
  execFileSync("chown", ["-R", site.slurm.user, folder]);
  async function submit() {
    fs.rmSync(`${folder}/results.txt`, { force: true });
    const asUser = ["-u", site.slurm.user, "--", "env", "-C", folder, `HOME=${site.slurm.folder}/home`];
    await site.slurm.command("runuser", ...asUser, "sbatch", "job.sbatch");
    return eventually(() => fs.readFileSync(`${folder}/results.txt`, "utf8"));
  }
  return { folder, submit };
}

export function loopCases() {
  test("two stages on two GPUs end as a model on the board, beside its parent, with a report", async () => {
    const board = await boardOf([
      { name: "open" },
      { name: "uncleared", closeHold: true, granted: true },
      { name: "withheld", closeHold: true },
    ]);
    const stages = [{ method: "full" }, { method: "lora" }];
    const job = await site.start("tuned", "", { board: board.id, stages, resources: { gpusPerNode: 2 } });
    const done = await job.reaches("finished");
    const { model, parent, weights, folder } = done;

    expect(weights).toMatchObject({ path: `${folder}/stage-2/model`, axolotl: "0.21.0" });
    const inWeights = (...args) => execFileSync("sha256sum", args, { cwd: weights.path, encoding: "utf8" });
    expect(inWeights("--check", "SHA256SUMS")).toContain("model.safetensors: OK");
    expect(inWeights("SHA256SUMS")).toContain(weights.checksum);
    expect(fs.readFileSync(`${weights.path}/chat_template.jinja`, "utf8")).toBe("the trained template\n");
    expect(fs.readFileSync(`${weights.path}/model.safetensors`, "utf8")).toMatch(
      /stage-1.yml\n.*stage-2.yml\n$/,
    );
    expect(fs.readFileSync(`${folder}/calls.txt`, "utf8")).toContain(
      "stage-2.yml --launcher torchrun -- --standalone --nproc_per_node 2 (telemetry off: 1)",
    );
    expect(await job.lossSteps()).toEqual([...EVERY_STEP, ...EVERY_STEP]);

    expect(await site.api.models.get(model)).toMatchObject({
      name: "tuned",
      kind: "fine-tuned",
      parent,
      status: "not-served",
    });
    expect((await site.api.training.ofModel(model)).id).toBe(job.id);
    expect(await scoredOn(board.id)).toMatchObject({ tuned: ["open"], "base-tuned": ["open"] });
    const report = await site.api.comparisons.compare({ first: parent.id, second: model.id });
    expect(report.results).toMatchObject([{ task: "open", n: 12 }]);
    expect(done.problems).toEqual([
      expect.stringContaining("not cleared"),
      expect.stringContaining("has not granted"),
    ]);
    expect(JSON.stringify(done)).not.toMatch(/withheld|-question|127\.0\.0\.1|"n1"/);
    const servings = (await site.api.serving.list({ search: "tuned" })).servings;
    expect(servings.map(({ status, slurm }) => [status, slurm.state])).toEqual([
      ["ended", "CANCELLED"],
      ["ended", "CANCELLED"],
    ]);

    await expect(site.api.training.delete({ id: job.id })).rejects.toThrow("remove the model first");
    await board.server.close();
  });

  test("a cancel during the evaluation releases the server, and a resume finishes the same evaluation", async () => {
    const board = await boardOf([{ name: "slow" }]);
    const job = await site.start("interrupted", "hold=1", { board: board.id, parent: board.model.id });
    const { request } = await job.atStep(1);
    // The merge copies this file to the new model, whose server then takes its time.
    fs.writeFileSync(
      `${request.recipe.base.path}/test-server.json`,
      JSON.stringify({ latencyMs: 400, slots: 1 }),
    );
    job.steer("");
    const { servingId, evaluations } = await job.reaches("evaluating");
    await site.api.training.cancel({ id: job.id });
    await job.reaches("cancelled");
    expect(await site.api.serving.get({ id: servingId })).toMatchObject({
      status: "ended",
      slurm: { state: "CANCELLED" },
    });

    await site.api.training.resume({ id: job.id });
    expect(await job.reaches("finished")).toMatchObject({
      evaluations,
      attempt: 1,
      parent: { id: board.model.id },
    });
    expect(await scoredOn(board.id)).toMatchObject({ interrupted: ["slow"] });
    await board.server.close();
  });

  test("a parent that the trainer serves already is used, and left running", async () => {
    const job = await site.start("borrower", "hold=1");
    const { base } = await job.read();
    const { id } = await site.api.serving.start({ clusterId: site.cluster.id, weights: base, minutes: 10 });
    job.steer("");
    const { parent } = await job.reaches("finished");
    expect(await site.api.serving.get({ id })).toMatchObject({ status: "ready", model: parent });
    await site.api.serving.stop({ id });
  });

  test("a parent that cannot be served does not cost the new model its place", async () => {
    const job = await site.start("orphan", "hold=1", { stages: [{ method: "full" }] });
    fs.writeFileSync(`${(await job.read()).base}/test-server.json`, JSON.stringify({ apiKey: "" }));
    job.steer("");
    const problems = [expect.stringContaining("The parent could not be served")];
    expect(await job.reaches("finished")).toMatchObject({
      problems,
      parent: null,
      model: { name: "orphan" },
    });
  });

  test("a site without SSH submits the bundle by hand, and uploads its results", async () => {
    const closed = await operator.clusters.add({ name: "Closed", access: "none", workFolder: "/unused" });
    const board = await boardOf([{ name: "by-hand-exam" }]);
    const job = await site.start("by-hand", "fault=oom", {
      clusterId: closed.id,
      board: board.id,
      parent: board.model.id,
    });
    const upload = (text) => site.api.training.results({ id: job.id, content: uploadOf(text) });
    await eventually(async () => expect((await job.read()).progress.status).toBe("completed"));
    const { folder, submit } = await unpackBundle(job.id);

    await upload(await submit());
    expect(await job.read()).toMatchObject({
      state: "failed",
      failure: { cause: "The GPU ran out of memory." },
    });
    job.steer("");
    const config = fs.readFileSync(`${folder}/stage-1.yml`);
    fs.appendFileSync(`${folder}/stage-1.yml`, "seed: 1\n");
    await upload(await submit());
    expect((await job.read()).failure.cause).toContain("damaged or changed");
    fs.writeFileSync(`${folder}/stage-1.yml`, config);

    const results = await submit();
    await expect(upload(results.slice(0, -40))).rejects.toThrow("not a whole results.txt");
    await expect(upload(results.replace(job.id, crypto.randomUUID()))).rejects.toThrow("another job");
    await upload(results.replaceAll("\n", "\r\n"));
    const { model, weights, problems } = await job.reaches("finished");
    expect(weights.path).toBe(`${folder}/stage-1/model`);
    expect(problems).toEqual([expect.stringContaining("has no SSH")]);
    expect(await job.lossSteps()).toEqual(EVERY_STEP);

    const server = await startModelServer({ answer: solveSum, models: ["carried"] });
    const { id: serverId } = await operator.servers.add({ url: server.url });
    await operator.models.addReplica({ id: model.id, serverId, servedName: "carried" });
    await site.api.training.evaluate({ id: job.id, board: board.id });
    expect((await job.reaches("finished")).problems).toEqual([]);
    expect(await scoredOn(board.id)).toMatchObject({ "by-hand": ["by-hand-exam"] });
    await Promise.all([server.close(), board.server.close()]);
  });
}
