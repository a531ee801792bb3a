import fs from "node:fs";
import { Refusal } from "@/lib/core/errors";
import { describeProgress, isLive } from "@/lib/core/jobs/progress";
import {
  STATE_LABELS,
  type TrainingJob,
  type TrainingRequest,
  type TrainingSummary,
} from "@/lib/features/training/schemas";
import type { Api } from "@/lib/router";
import { bytesOf, print, printDownload, printJson, printTable, say } from "./output";
import { portalRequest } from "./portal-request";
import { createProgressLine } from "./progress-line";
import { withApi } from "./session";
import { stopRequested } from "./stop-signal";
import { readYamlFile } from "./yaml-file";

interface ShowFlags {
  wait?: boolean;
  json?: boolean;
}

interface StartFlags extends ShowFlags {
  name: string;
  cluster: string;
  board?: string;
  parent?: string;
  byHand?: boolean;
  dryRun?: boolean;
}

function idOf(what: string, wanted: string, offered: { id: string; name: string }[]): string {
  const [found, twin] = offered.filter(
    ({ id, name }) => id === wanted || name.toLowerCase() === wanted.toLowerCase(),
  );
  if (twin)
    throw new Refusal(
      "invalid",
      `Two ${what}s are named "${wanted}". Give the id: ${found?.id} or ${twin.id}.`,
    );
  if (found) return found.id;
  const names = offered.map(({ name }) => `"${name}"`).join(", ");
  throw new Refusal("not_found", `There is no ${what} "${wanted}". ${names && `Choose among ${names}.`}`);
}

async function follow(api: Api, id: string): Promise<void> {
  const { signal } = stopRequested();
  const line = createProgressLine();
  try {
    for await (const { progress } of await api.training.watch({ id }, { signal }))
      if (isLive(progress.status)) line.show(progress);
  } catch (error) {
    if (!signal.aborted) throw error;
  } finally {
    line.clear();
  }
}

function printJob({
  state,
  progress,
  slurmId,
  slurm,
  weights,
  model,
  parent,
  failure,
  problems,
}: TrainingJob): void {
  const facts = {
    State: STATE_LABELS[state],
    Progress: isLive(progress.status) && `${progress.stage} ${describeProgress(progress)}`,
    Slurm: slurmId && [slurmId, slurm?.state, slurm?.reason].filter(Boolean).join(" "),
    Model: model?.name,
    Parent: parent?.name,
    Weights: weights?.path,
    Checksum: weights?.checksum,
  };
  for (const [name, value] of Object.entries(facts)) if (value) print(`${name.padEnd(10)}${value}`);
  const trouble = failure ? [`${failure.cause} ${failure.advice}`, ...failure.lines] : [progress.message];
  for (const line of [...trouble, ...problems]) if (line) say(line);
}

async function show(api: Api, id: string, { wait, json }: ShowFlags): Promise<void> {
  if (wait) await follow(api, id);
  const job = await api.training.get({ id });
  if (json) printJson(job);
  else printJob(job);
  if (wait && job.state !== "finished" && job.state !== "by-hand") process.exitCode = 1;
}

export async function startJob(file: string, { name, byHand, ...flags }: StartFlags) {
  const recipe = await readYamlFile<TrainingRequest["recipe"]>(file);
  await withApi(async (api) => {
    const request = {
      ...{ name, byHand, recipe },
      clusterId: idOf("cluster", flags.cluster, await api.clusters.choices()),
      board: flags.board && idOf("board", flags.board, await api.boards.list()),
      parent: flags.parent && idOf("model", flags.parent, await api.models.list()),
    };
    if (!flags.dryRun) return show(api, (await api.training.start(request)).id, flags);
    const preview = await api.training.preview(request);
    if (flags.json) return printJson(preview);
    for (const { path, text } of preview.files) process.stdout.write(`==> ${path} <==\n${text}\n`);
  });
}

export const showJob = (id: string, flags: ShowFlags) => withApi((api) => show(api, id, flags));

export const listJobs = ({ json }: ShowFlags) =>
  withApi(async (api) => {
    const all: TrainingSummary[] = [];
    for (let page = 1; ; page++) {
      const { jobs } = await api.training.list({ page });
      if (jobs.length === 0) break;
      all.push(...jobs);
    }
    if (json) return printJson(all);
    const rows = all.map((job) => [
      job.name,
      STATE_LABELS[job.state],
      job.cluster.name,
      job.base,
      job.createdAt,
    ]);
    printTable(["Name", "State", "Cluster", "Base model", "Started"], rows);
  });

const routeOf = (id: string, part: string) => `/training/${encodeURIComponent(id)}/${part}`;

const printPart = (part: "log" | "bundle") => (id: string) =>
  withApi(async (api, { remote }) =>
    printDownload(
      remote ? (await portalRequest(routeOf(id, part), {})).body : await api.training[part]({ id }),
    ),
  );

export const printLog = printPart("log");
export const printBundle = printPart("bundle");

export const cancelJob = (id: string) =>
  withApi(async (api) => {
    await api.training.cancel({ id });
    say(
      "A worker now stops it on the cluster. `milbench train show --wait` waits until Slurm confirms that.",
    );
  });

export const resumeJob = (id: string) =>
  withApi(async (api) => show(api, (await api.training.resume({ id })).id, {}));

export const evaluateJob = (id: string, { board }: { board: string }) =>
  withApi(async (api) => {
    await api.training.evaluate({ id, board: idOf("board", board, await api.boards.list()) });
    await show(api, id, {});
  });

export async function uploadResults(id: string, file: string) {
  if (!fs.statSync(file, { throwIfNoEntry: false })?.isFile())
    throw new Refusal("invalid", `There is no file at ${file}.`);
  const body = await fs.openAsBlob(file);
  await withApi(async (api, { remote }) => {
    if (remote) await portalRequest(routeOf(id, "results"), {}, body);
    else await api.training.results({ id, content: { size: body.size, bytes: bytesOf(body) } });
    await show(api, id, {});
  });
}

export const deleteJob = (id: string, { files }: { files?: boolean }) =>
  withApi(async (api) => {
    await api.training.delete({ id, files });
    say("Deleted.");
  });
