import fs from "node:fs";
import { expect, test } from "vitest";
import { operator } from "@/e2e/support/evaluating";
import { jsonLines } from "@/e2e/support/exam";
import { importFiles } from "@/e2e/support/importing";
import { shortExam } from "@/e2e/support/short-exam";
import { EVERY_STEP, eventually, site, trainingSet } from "./site";

export function jobCases() {
  test("a run that saves nothing is not requeued, and ends at its time limit", async () => {
    const job = await site.start("stuck", "hold=2 deaf=1", { resources: { minutes: 3 } });
    const { slurmId } = await job.atStep(2);
    await site.slurm.command("scancel", "--batch", "--signal=USR1", slurmId);
    await eventually(async () => expect(await job.log()).toContain("it is not requeued"));
    await site.slurm.expire(slurmId);
    const { failure, slurm } = await job.reaches("failed");
    expect(slurm).toMatchObject({ state: "TIMEOUT", restarts: 0 });
    expect(failure.cause).toContain("time limit before it could save");
  });

  test("Slurm's warning of the time limit makes a checkpoint, and the requeued job goes on from it", async () => {
    const job = await site.start("long", "hold=4", { resources: { minutes: 3 } });
    const { slurmId } = await job.atStep(4);
    // Slurm looks every 30 s, and then warns each job that would be within 20 s of its end by the next look.
    await site.slurm.command("scontrol", "update", `JobId=${slurmId}`, "EndTime=now+49");
    await job.until(({ slurm }) => slurm.restarts === 1);
    job.steer("");
    expect(await job.reaches("finished")).toMatchObject({
      slurmId,
      attempt: 1,
      parent: { name: "base-long" },
    });
    expect(await job.log()).toMatch(/starts after step 0\.[\s\S]*JOB REQUEUE[\s\S]*starts after step 4\./);
    expect(await job.lossSteps()).toEqual(EVERY_STEP);
  });

  test.for([
    ["oom", "FAILED", /GPU ran out of memory/, /CUDA out of memory/],
    ["config", "FAILED", /refused the configuration/, /mutually exclusive/],
    ["watchdog", "FAILED", /stopped before the last step/, /Loss is too high/],
  ])("%s fails with its cause and its lines", async ([fault, state, cause, line]) => {
    const { failure, slurm, model } = await (await site.start(fault, `fault=${fault}`)).reaches("failed");
    expect([slurm.state, model]).toEqual([state, null]);
    expect(failure.cause).toMatch(cause);
    expect(failure.lines.join("\n")).toMatch(line);
  });

  test.for([
    ["stops the job", "hold=3", "CANCELLED"],
    ["fails a job that exits 0 with all its steps and weights", "", expect.any(String)],
  ])("a NaN loss %s", async ([, hold, state]) => {
    const job = await site.start(`nan-${hold.length}`, `fault=nan ${hold}`);
    expect(await job.reaches("failed")).toMatchObject({
      slurm: { state },
      weights: null,
      mayResume: false,
      failure: { cause: expect.stringContaining("NaN") },
    });
    expect(await job.lossSteps()).toEqual([1]);
    await expect(site.api.training.resume({ id: job.id })).rejects.toThrow("Start again with changes");
  });

  test("a cancel is confirmed by Slurm, and a resume goes on from the last complete checkpoint", async () => {
    const job = await site.start("resumed", "hold=3", { stages: [{ extra: "save_steps: 2" }] });
    await job.atStep(3);
    await site.api.training.cancel({ id: job.id });
    await job.reaches("cancelled");
    expect(await site.slurmStates(job.id)).toEqual(["CANCELLED"]);

    job.steer("fault=torn at=5");
    await Promise.allSettled([1, 2].map(() => site.api.training.resume({ id: job.id })));
    expect((await job.reaches("failed")).failure.cause).toContain("disk is full");
    job.steer("");
    await site.api.training.resume({ id: job.id });
    await job.reaches("finished");
    expect(await site.slurmStates(job.id)).toEqual(["CANCELLED", "FAILED", "COMPLETED"]);
    expect(await job.log()).toMatch(/after step 2\.[\s\S]*checkpoint-5\/ is incomplete[\s\S]*after step 4\./);
    expect(await job.lossSteps()).toEqual(EVERY_STEP);
  });

  test("a job and its servers that are too long for their partition are cut to its limit, and finish", async () => {
    const generous = await site.register("Generous", { maxServingHours: 8 });
    const job = await site.start("too-long", "hold=1", {
      clusterId: generous.id,
      resources: { minutes: 90 },
    });
    const { slurm } = await job.atStep(1);
    expect(Date.parse(slurm.endsAt) - Date.parse(slurm.startedAt)).toBe(3_600_000);
    await expect(site.api.training.delete({ id: job.id })).rejects.toThrow("Cancel the job first");
    job.steer("");
    expect(await job.reaches("finished")).toMatchObject({ problems: [], model: { name: "too-long" } });
    const { servings } = await site.api.serving.list({ search: "too-long" });
    expect(servings.map(({ minutes }) => minutes)).toEqual([60, 60]);
  });

  test("a job or server that Slurm will never start ends with the cause, and leaves the queue", async () => {
    const wide = await site.register("Wide", { partition: "wide" });
    const job = await site.start("too-narrow", "", { clusterId: wide.id });
    const { failure, progress, folder, base } = await job.reaches("failed");
    expect(failure.cause).toMatch(/never start.*its partition/);
    expect(progress.stage).toBe("Failed");
    expect(await site.slurmStates(job.id)).toEqual(["CANCELLED"]);

    const { id } = await site.api.serving.start({ clusterId: wide.id, weights: base });
    await eventually(async () => expect((await site.api.serving.get({ id })).status).toBe("failed"));
    expect((await site.api.serving.get({ id })).message).toContain(failure.cause);
    expect(await site.slurmStates(id)).toEqual(["CANCELLED"]);

    await site.api.training.delete({ id: job.id, files: true });
    expect(fs.existsSync(folder)).toBe(false);
    await expect(job.read()).rejects.toThrow("no training job");
  });

  test("data that quotes a task added since its set was built never reaches the cluster", async () => {
    const { rows, csv } = shortExam();
    await trainingSet("camp", jsonLines(rows));
    await importFiles(operator, { "exam.csv": csv });
    const job = await site.start("tainted", "", { stages: [{ data: { type: "set", id: "camp" } }] });
    const { progress, folder, mayResume } = await job.reaches("failed");
    expect([progress.message, mayResume]).toEqual([expect.stringContaining("40 rows"), false]);
    await expect(site.api.training.resume({ id: job.id })).rejects.toThrow("Start again with changes");
    expect(fs.existsSync(folder)).toBe(false);
  });

  test("what would waste queue time is refused beside its field, and the preview is what gets sent", async () => {
    const started = await (await site.start("previewed", "fault=config")).reaches("failed");
    const { request } = started;
    const { files } = await site.api.training.preview({ ...request, name: "$(exit); 'other'" });
    expect(JSON.stringify(files).replaceAll("00000000-0000-0000-0000-000000000000", started.id)).toBe(
      JSON.stringify(started.files),
    );
    expect(fs.readFileSync(`${started.folder}/stage-1.yml`, "utf8")).toBe(files[0].text);

    const fieldOf = (changes, path = request.recipe.base.path) =>
      site.api.training.start(site.request("refused", path, changes)).catch((error) => error.data.field);
    expect(await fieldOf({}, "/no/such/model")).toBe("recipe.base.path");
    expect(await fieldOf({ resources: { nodes: 2 } })).toBe("recipe.resources.nodes");
    expect(await fieldOf({ name: "PREVIEWED" })).toBe("name");
    expect(await fieldOf({ board: crypto.randomUUID() })).toBe("board");
  });
}
