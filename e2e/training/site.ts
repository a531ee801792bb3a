import { Readable } from "node:stream";
import { createRouterClient } from "@orpc/server";
import { afterAll, beforeAll, vi } from "vitest";
import { startSlurmCluster } from "@/e2e/servers/slurm-cluster";
import { registerTestCluster } from "@/e2e/support/clusters";
import { attend, operator } from "@/e2e/support/evaluating";
import { addUser, callerFor, withInstallation } from "@/e2e/support/installation";
import { installStandIn, instructions, steeredBase } from "@/e2e/support/training";
import { jobKinds } from "@/lib/job-kinds";
import { startWorker } from "@/lib/platform/jobs/worker";
import { router } from "@/lib/router";

export const EVERY_STEP = [1, 2, 3, 4, 5, 6];

export const eventually = (check) => vi.waitFor(check, { timeout: 100_000, interval: 300 });

export const uploadOf = (text) => ({ size: null, bytes: Readable.from([Buffer.from(text)]) });

export async function trainingSet(name, rows) {
  const file = await operator.trainingSets.upload({ name: "rows.jsonl", content: uploadOf(rows) });
  const source = { kind: "upload", fileIds: [file.id] };
  await attend((await operator.trainingSets.importData({ name: `${name}-rows`, source })).id);
  await attend(
    (await operator.trainingSets.build({ name, sources: [{ type: "dataset", name: `${name}-rows` }] })).id,
  );
}

/** The trainer, their `api`, and the cluster that the cases share. Filled before the first of them. */
export const site = {};
const clusters = [];
let worker;

/** Starts and registers a real cluster, and gives the means to run jobs on it. */
export async function addCluster(clusterName) {
  const slurm = await startSlurmCluster({ cpus: 64 });
  clusters.push(slurm);
  installStandIn(slurm);
  const register = (name, settings) =>
    registerTestCluster(operator, slurm, { name, pollSeconds: 1, maxHours: 2, ...settings });
  const cluster = await register(clusterName);
  const place = {
    slurm,
    cluster,
    api: site.api,
    /** Registers the same Slurm again, with other settings. */
    register,

    request: (name, path, { stages = [{}], resources, ...more } = {}) => ({
      name,
      clusterId: cluster.id,
      recipe: {
        base: { type: "path", path },
        stages: stages.map((stage) => ({
          kind: "chat",
          data: { type: "set", id: "items" },
          maxSteps: 6,
          ...stage,
        })),
        resources: { gpusPerNode: 0, cpusPerNode: 1, minutes: 30, ...resources },
      },
      ...more,
    }),

    /** Starts a job on a base model of its own, which `steering` and `steer` control. */
    async start(name, steering = "", changes = {}) {
      const { path, steer } = await steeredBase(slurm, `base-${name}`, steering);
      const { id } = await site.api.training.start(place.request(name, path, changes));
      const read = () => site.api.training.get({ id });
      async function until(isThere) {
        const complaint = ({ state, progress }) =>
          `${name} is ${state}: ${progress.stage}. ${progress.message}`;
        const reached = await eventually(async () => {
          const job = await read();
          if (isThere(job) || ["failed", "cancelled"].includes(job.progress.status)) return job;
          throw new Error(complaint(job));
        });
        if (!isThere(reached)) throw new Error(complaint(reached));
        return reached;
      }
      return {
        ...{ id, steer, read, until },
        reaches: (state) => until((job) => job.state === state),
        atStep: (step) => until(({ state, progress }) => state === "training" && progress.done === step),
        log: async () => new Response(await site.api.training.log({ id })).text(),
        async lossSteps() {
          const curves = await site.api.training.curves({ job: id });
          return curves.flatMap(({ metric, points }) =>
            metric === "loss" ? points.map(({ step }) => step) : [],
          );
        },
      };
    },

    /** The states of the jobs that Slurm has had for a training job. */
    async slurmStates(id) {
      const jobs = await slurm.command("squeue", "-h", "-t", "all", "-S", "i", "-o", "%j %T");
      return jobs.split("\n").flatMap((line) => (line.includes(id) && line.split(" ")[1]) || []);
    },
  };

  return place;
}

export async function restartWorker(meanwhile) {
  await worker.stop();
  try {
    return await meanwhile();
  } finally {
    worker = await startWorker(jobKinds);
  }
}

export function withSite() {
  withInstallation();
  beforeAll(async () => {
    const trainer = await addUser("trainer");
    site.api = createRouterClient(router, { context: callerFor(trainer) });
    const [shared] = await Promise.all([addCluster("Shared"), trainingSet("items", instructions(60))]);
    Object.assign(site, { trainer }, shared);
    worker = await startWorker(jobKinds);
  });
  afterAll(async () => {
    await worker?.stop();
    await Promise.all(clusters.map((slurm) => slurm.stop()));
  });
}
