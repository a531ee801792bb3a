import { type ClusterSettings, directivesOf, type Resources } from "./settings";
import { sh } from "./shell";

export const LOG_FILE = "slurm.log";

export interface JobRequest extends Resources {
  name: string;
  /** Null for a job that is submitted by hand, and runs where it was submitted. */
  folder: string | null;
  requeue?: boolean;
  /** The batch shell gets USR1 this long before the time limit, or up to a minute sooner. */
  warnSeconds?: number;
}

/** Generated, because Slurm escapes nothing in what it prints. A name is submitted once, ever. */
export const jobName = (kind: string, id: string, attempt = 1) => `mb-${kind}-${id}-${attempt}`;

/** Holds the job's id from its first moment, for when Slurm has forgotten it. */
export const startMarker = (name: string) => `${name}.started`;

function gpuDirective({ gpuSyntax, gpuType }: ClusterSettings, { nodes, gpusPerNode }: Resources): string {
  const type = gpuType && `${gpuType}:`;
  if (gpuSyntax === "gres") return `--gres=gpu:${type}${gpusPerNode}`;
  return `--${gpuSyntax}=${type}${gpuSyntax === "gpus" ? nodes * gpusPerNode : gpusPerNode}`;
}

function directives(settings: ClusterSettings, request: JobRequest): string[] {
  const { name, folder, warnSeconds } = request;
  const own = [
    `--job-name=${name}`,
    folder && `--chdir=${folder}`,
    `--output=${folder ? `${folder}/` : ""}${LOG_FILE}`,
    // A requeued job would overwrite its log.
    "--open-mode=append",
    `--time=${Math.ceil(request.minutes)}`,
    `--nodes=${request.nodes}`,
    "--ntasks-per-node=1",
    request.gpusPerNode > 0 && gpuDirective(settings, request),
    settings.cpusPerNode && `--cpus-per-task=${settings.cpusPerNode}`,
    settings.memoryGb && `--mem=${settings.memoryGb}G`,
    settings.account && `--account=${settings.account}`,
    settings.partition && `--partition=${settings.partition}`,
    settings.qos && `--qos=${settings.qos}`,
    request.requeue ? "--requeue" : "--no-requeue",
    warnSeconds && `--signal=B:USR1@${warnSeconds}`,
  ].filter((line) => typeof line === "string" && line !== "") as string[];
  const unsafe = own.find((line) => !/^[\w.,:+@=/-]+$/.test(line));
  if (unsafe) throw new Error(`Not fit for a batch script: ${JSON.stringify(unsafe)}`);
  return [...own, ...directivesOf(settings.extraDirectives)];
}

/** The administrator's preamble, and `WRAP`: the words that go before each tool, such as Apptainer's. */
export function setUp({ preamble, wrapper, reachesHub }: ClusterSettings): string {
  return [
    "set -e",
    preamble,
    // Only now, because module and activation scripts read unset variables.
    "set -euo pipefail",
    "export DO_NOT_TRACK=1 AXOLOTL_DO_NOT_TRACK=1 HF_HUB_DISABLE_TELEMETRY=1",
    reachesHub ? "" : "export HF_HUB_OFFLINE=1",
    `WRAP=(${wrapper || "env"})`,
  ]
    .filter(Boolean)
    .join("\n");
}

/** The top of every batch script: its directives, its folder and the cluster's set-up. */
export function batchHeader(settings: ClusterSettings, request: JobRequest): string {
  // Given a missing folder, Slurm only warns and runs the job in /tmp.
  const enter = request.folder ? sh`cd ${request.folder} || exit` : 'cd "$SLURM_SUBMIT_DIR" || exit';
  return [
    "#!/bin/bash -l",
    ...directives(settings, request).map((line) => `#SBATCH ${line}`),
    "",
    enter,
    sh`echo "$SLURM_JOB_ID" >${startMarker(request.name)}`,
    setUp(settings),
    // The preamble may have gone elsewhere.
    enter,
  ].join("\n");
}
