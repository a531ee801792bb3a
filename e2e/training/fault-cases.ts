import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import { expect, test } from "vitest";
import { operator } from "@/e2e/support/evaluating";
import { instructions } from "@/e2e/support/training";
import { addCluster, EVERY_STEP, eventually, restartWorker, trainingSet } from "./site";

/** Holds back sbatch's answer, after Slurm has taken the job. */
function delayAnswer({ slurm }) {
  const shim = `${slurm.binFolder}/sbatch`;
  const script = `#!/bin/bash\nid=$(/usr/bin/sbatch "$@")\nwhile [ -e ${shim} ]; do sleep 0.2; done\necho "$id"\n`;
  fs.writeFileSync(shim, script, { mode: 0o755 });
  return () => fs.rmSync(shim);
}

const isSubmitted = (site, { id }) =>
  eventually(async () => expect(await site.slurmStates(id)).toHaveLength(1));

/** These faults strike a whole cluster, so each has its own. */
export function faultCases() {
  test("a link that drops during the upload, the submission and the training costs nothing", async () => {
    const site = await addCluster("Flaky");
    await trainingSet(
      "large",
      instructions(1500, () => randomBytes(600).toString("base64")),
    );
    const release = delayAnswer(site);
    site.slurm.dropAfter(400_000);
    const job = await site.start("dropped", "hold=2", { stages: [{ data: { type: "set", id: "large" } }] });
    expect((await job.reaches("unreachable")).slurmId).toBeNull();
    site.slurm.restoreLink();

    await isSubmitted(site, job);
    site.slurm.dropLink();
    expect((await job.reaches("unreachable")).slurmId).toBeNull();
    release();
    site.slurm.restoreLink();

    await job.atStep(2);
    site.slurm.dropLink();
    expect(await job.reaches("unreachable")).toMatchObject({ slurm: { state: "RUNNING" }, failure: null });
    job.steer("");
    await eventually(async () => expect(await site.slurmStates(job.id)).toEqual(["COMPLETED"]));
    site.slurm.restoreLink();
    await job.reaches("finished");
    expect(await job.lossSteps()).toEqual(EVERY_STEP);
    expect(await site.slurmStates(job.id)).toEqual(["COMPLETED"]);
  });

  test("a changed host key stops all contact, and a cancel waits until it has been confirmed", async () => {
    const site = await addCluster("Rekeyed");
    const job = await site.start("rekeyed", "hold=2");
    await job.atStep(2);
    await site.slurm.changeHostKey();
    await job.until(({ state, progress }) => state === "unreachable" && /host key/i.test(progress.message));
    await site.api.training.cancel({ id: job.id });
    await expect(site.api.training.delete({ id: job.id })).rejects.toThrow("not confirmed");
    expect((await job.read()).state).toBe("stopping");
    expect(await site.slurmStates(job.id)).toEqual(["RUNNING"]);

    await operator.clusters.confirm({ id: site.cluster.id, fingerprint: await site.slurm.fingerprint() });
    await job.reaches("cancelled");
    expect(await site.slurmStates(job.id)).toEqual(["CANCELLED"]);
  });

  test("a worker that is killed as it submits leaves one job, which survives pre-emption too", async () => {
    const site = await addCluster("Busy");
    const release = delayAnswer(site);
    const doomed = spawn(process.execPath, ["--import", "tsx", "scripts/worker.ts"]);
    // Until it is ready, the other cases need their worker.
    await Promise.any([doomed.stdout, doomed.stderr].map((output) => once(output, "data")));
    const job = await restartWorker(async () => {
      try {
        const started = await site.start("orphaned", "hold=3", { stages: [{ extra: "save_steps: 2" }] });
        await isSubmitted(site, started);
        return started;
      } finally {
        doomed.kill("SIGKILL");
        await once(doomed, "exit");
      }
    });
    expect((await job.read()).slurmId).toBeNull();
    release();
    await job.atStep(3);

    await site.slurm.command("sbatch", "-p", "urgent", "--exclusive", "-o", "/dev/null", "--wrap", "true");
    await job.until(({ slurm }) => slurm.restarts === 1);
    job.steer("");
    await job.reaches("finished");
    expect(await job.log()).toMatch(/DUE TO PREEMPTION[\s\S]*starts after step 2\./);
    expect(await job.lossSteps()).toEqual(EVERY_STEP);
    expect(await site.slurmStates(job.id)).toEqual(["COMPLETED"]);
  });

  test("of two jobs that Slurm has forgotten, only the one that left its proof has succeeded", async () => {
    const site = await addCluster("Forgetful");
    const [proved, vanished] = [await site.start("proved", "hold=2"), await site.start("vanished", "hold=2")];
    await proved.atStep(2);
    const { folder } = await vanished.atStep(2);
    site.slurm.dropLink();
    proved.steer("");
    const log = fs.readFileSync(`${folder}/slurm.log`);
    await eventually(async () => expect(await site.slurmStates(proved.id)).toEqual(["COMPLETED"]));
    await site.slurm.forgetJobs();
    // A node that loses power writes no last words.
    fs.writeFileSync(`${folder}/slurm.log`, log);
    fs.rmSync(`${folder}/results.txt`);
    site.slurm.restoreLink();

    expect(await proved.reaches("finished")).toMatchObject({
      slurm: { phase: "unknown" },
      model: { name: "proved" },
    });
    expect(await vanished.reaches("unknown")).toMatchObject({ weights: null, model: null, mayResume: true });
  });
}
