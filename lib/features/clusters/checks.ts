import { once } from "node:events";
import { lastLines } from "@/lib/adapters/slurm";
import { batchHeader, setUp } from "@/lib/core/slurm/header";
import { readPartition } from "@/lib/core/slurm/read-states";
import { sh } from "@/lib/core/slurm/shell";
import { counted } from "@/lib/core/text/numbers";
import { connectThrough, signIn } from "@/lib/platform/ssh";
import { on, openCluster } from "./open-cluster";
import type { Cluster } from "./registry";
import type { ClusterCheck } from "./schemas";

/** The release whose settings and output MilBench knows. */
const AXOLOTL_RELEASE = "0.21";

type Finding = Omit<ClusterCheck, "name">;
const passed = (message: string): Finding => ({ outcome: "passed", message });
const warning = (message: string): Finding => ({ outcome: "warning", message });
const failed = (message: string): Finding => ({ outcome: "failed", message });

export async function checkSignIn(cluster: Cluster): Promise<Finding> {
  await on(cluster, signIn)();
  const { stdout } = await openCluster(cluster).run('echo "$(id -un) on $(hostname)"');
  return passed(`Signed in as ${stdout.trim()}.`);
}

async function checkSlurm(cluster: Cluster): Promise<Finding> {
  const { run } = openCluster(cluster);
  const absent = await run(
    'for tool in sbatch squeue scancel; do command -v "$tool" >/dev/null || echo "$tool"; done',
  );
  if (absent.stdout.trim()) {
    return failed(
      `A login shell does not find ${lastLines(absent.stdout)}. Put Slurm on the PATH in the account's ~/.profile.`,
    );
  }
  const queue = await run("squeue --me -h >/dev/null && sbatch --version");
  if (queue.code !== 0) return failed(`Slurm does not answer: ${lastLines(queue.stderr)}`);
  const accounts = (await run("sacct -nX -S now >/dev/null")).code === 0;
  return passed(`${queue.stdout.trim()}, ${accounts ? "with" : "without"} accounting.`);
}

async function checkFolder(cluster: Cluster): Promise<Finding> {
  const folder = cluster.settings.workFolder;
  const { code, stdout, stderr } = await openCluster(cluster).run(sh`set -e; umask 077
mkdir -p ${folder}; cd ${folder}; trap 'rm -f .check' EXIT; echo written >.check; flock -w 5 .check true
df -Pk . | awk 'END { print $4 }'`);
  if (code !== 0) {
    return failed(
      `${lastLines(stderr)}. Choose a folder that the account can write to and lock files in, and that the nodes share.`,
    );
  }
  return passed(
    `${folder} can be written to, and its disk has ${Math.floor(Number(stdout) / 2 ** 20)} GiB free.`,
  );
}

async function checkLargestJob(cluster: Cluster): Promise<Finding> {
  const { settings } = cluster;
  const { maxNodes: nodes, gpusPerNode, maxHours, maxServingHours } = settings;
  const hours = Math.max(maxHours, maxServingHours);
  const input = batchHeader(settings, {
    name: "mb-check",
    folder: null,
    nodes,
    gpusPerNode,
    minutes: hours * 60,
  });
  const { run } = openCluster(cluster);
  const { code, stderr } = await run("sbatch --test-only", { input });
  const job = `${counted(nodes, "node")} with ${counted(gpusPerNode, "GPU")} for ${counted(hours, "hour")}`;
  if (code !== 0) {
    const fix = "Check the account, partition, QOS, GPU syntax and limits.";
    return failed(`Slurm would refuse ${job}: ${lastLines(stderr)}. ${fix}`);
  }
  // Slurm passes a job that is too long or too wide for its partition, and then never starts it.
  const partition = / in partition (\S+)/.exec(stderr)?.[1] ?? settings.partition;
  const most = readPartition((await run(sh`scontrol -o show partition ${partition}`)).stdout);
  if (hours * 60 <= most.minutes && nodes <= most.nodes) return passed(`Slurm would accept ${job}.`);
  const outcome =
    nodes > most.nodes
      ? `a limit of ${counted(most.nodes, "node")}, so ${job} would never start`
      : `a time limit of ${most.minutes} minutes, so a longer job is cut to that`;
  return warning(`The partition ${partition} has ${outcome}, unless its QOS lifts the limit.`);
}

async function checkAxolotl(cluster: Cluster): Promise<Finding> {
  const script = `${setUp(cluster.settings)}\necho "set up"\n"\${WRAP[@]}" axolotl --version`;
  const { code, stdout, stderr } = await openCluster(cluster).run(script, { timeoutMs: 180_000 });
  if (!/^set up$/m.test(stdout)) return failed(`The preamble failed: ${lastLines(stderr)}`);
  const version = [...stdout.matchAll(/\d+\.\d+\.\d+\S*/g)].at(-1)?.[0];
  if (code !== 0 || !version) {
    return failed(
      `\`axolotl --version\` failed: ${lastLines(stderr)}. Load its module or environment in the preamble, or name its container in the wrapper.`,
    );
  }
  return version.startsWith(`${AXOLOTL_RELEASE}.`)
    ? passed(`Axolotl ${version}.`)
    : warning(
        `Axolotl ${version}. MilBench writes settings for ${AXOLOTL_RELEASE}, and Axolotl silently ignores those it does not know.`,
      );
}

async function checkServing(cluster: Cluster): Promise<Finding> {
  const { run } = openCluster(cluster);
  const { serveCommand } = cluster.settings;
  const syntax = await run("bash -n", { input: serveCommand });
  if (syntax.code !== 0) return failed(`The serving command is not valid bash: ${lastLines(syntax.stderr)}`);

  // The login node's own sshd is the one listener that is sure to be there.
  const [, , address = "", port] = (await run('echo "$SSH_CONNECTION"')).stdout.trim().split(" ");
  const socket = await connectThrough(cluster, address, Number(port));
  const signal = AbortSignal.timeout(15_000);
  const answered = await once(socket, "readable", { signal }).then(
    () => socket.read() !== null,
    () => false,
  );
  socket.destroy();
  return answered
    ? passed("The command is valid bash, and the login node allows tunnels.")
    : warning(
        "The login node seems to refuse tunnels (AllowTcpForwarding), without which no model can be served.",
      );
}

export const CHECKS = {
  Slurm: checkSlurm,
  "Work folder": checkFolder,
  "Largest job": checkLargestJob,
  Axolotl: checkAxolotl,
  Serving: checkServing,
};
