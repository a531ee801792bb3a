import { readFile } from "node:fs/promises";
import type { Command } from "commander";
import { messageOf, Refusal } from "@/lib/core/errors";
import type { ClusterInput, ClusterSummary } from "@/lib/features/clusters/schemas";
import type { Api } from "@/lib/router";
import { examples } from "@/scripts/cli/examples";
import { printJson, printTable, say } from "@/scripts/cli/output";
import { type Session, withApi } from "@/scripts/cli/session";

type Flags = { json?: boolean; key?: string; jump?: boolean; withdraw?: boolean };

const sameName = (name: string) => (other: { name: string }) =>
  other.name.toLowerCase() === name.trim().toLowerCase();

function named<Cluster extends { name: string }>(clusters: Cluster[], name: string): Cluster {
  const cluster = clusters.find(sameName(name));
  if (cluster) return cluster;
  throw new Refusal("not_found", `No cluster is named "${name}". \`milbench cluster list\` shows them.`);
}

const find = async (api: Api, name: string) => named(await api.clusters.list(), name);

function unreadable(file: string): (error: unknown) => never {
  return (error) => {
    throw new Refusal("invalid", `${file} cannot be read: ${messageOf(error)}`);
  };
}

async function set(api: Api, name: string, file: string, { key, json }: Flags) {
  const { readYamlFile } = await import("@/scripts/cli/yaml-file");
  const settings = await readYamlFile<Omit<ClusterInput, "name"> | undefined>(file);
  if (settings?.constructor !== Object)
    throw new Refusal("invalid", `${file} must hold settings, such as \`host: login.hpc.example\`.`);
  const privateKey = key && (await readFile(key, "utf8").catch(unreadable(key)));
  const known = (await api.clusters.list()).find(sameName(name));
  const input: ClusterInput = { name, ...known?.definition, ...settings, privateKey };
  const cluster = await (known ? api.clusters.update({ ...input, id: known.id }) : api.clusters.add(input));
  if (json) return printJson(cluster);
  say(`${known ? "Changed" : "Registered"} ${cluster.name}.`);
  if (cluster.state === "unconfirmed") say("Next, confirm its fingerprint with `milbench cluster confirm`.");
  if (!cluster.publicKey || cluster.publicKey === known?.publicKey) return;
  say("Add this key to the account's authorized_keys:");
  process.stdout.write(`${cluster.publicKey}\n`);
}

async function list(api: Api, { json }: Flags) {
  const clusters = await api.clusters.list();
  if (json) return printJson(clusters);
  const row = ({ name, definition, state, cleared }: ClusterSummary) => [
    name,
    definition.host,
    state,
    cleared ? "cleared" : "not cleared",
  ];
  printTable(["Name", "Host", "State", "Close-hold"], clusters.map(row));
}

async function confirm(
  api: Api,
  { remote }: Session,
  name: string,
  fingerprint: string | undefined,
  flags: Flags,
) {
  const attended = !remote && Boolean(process.stdin.isTTY);
  const choice = {
    id: (await find(api, name)).id,
    hop: flags.jump ? ("jump" as const) : ("login" as const),
    attended,
  };
  if (fingerprint) {
    const cluster = await api.clusters.confirm({ ...choice, fingerprint });
    return flags.json ? printJson(cluster) : say("Confirmed.");
  }
  const shown = await api.clusters.scan(choice);
  if (flags.json) return printJson(shown);
  say(
    `It shows this ${shown.type} key. If the cluster's staff publish the same, run the command again with it.`,
  );
  process.stdout.write(`${shown.fingerprint}\n`);
}

async function test(api: Api, name: string, { json }: Flags) {
  const result = await api.clusters.test({ id: (await find(api, name)).id });
  if (!result.passed) process.exitCode = 1;
  if (json) return printJson(result);
  printTable(
    ["Check", "Outcome", "Finding"],
    result.checks.map(({ name, outcome, message }) => [name, outcome, message]),
  );
}

async function signIn(api: Api, name: string) {
  await api.clusters.signIn({ id: (await find(api, name)).id });
  say("Signed in. MilBench's processes on this host share the login until it drops.");
}

async function clear(api: Api, name: string, { json, withdraw }: Flags) {
  const { id, definition } = await find(api, name);
  const cluster = await (withdraw
    ? api.clusters.withdrawClearance({ id })
    : api.clusters.clear({ id, host: definition.host }));
  if (json) return printJson(cluster);
  say(`${cluster.name} is ${cluster.cleared ? "" : "not "}cleared for close-hold questions.`);
}

async function remove(api: Api, name: string) {
  await api.clusters.remove({ id: (await find(api, name)).id });
  say("Removed.");
}

export function addClusterCommands(program: Command): void {
  const cluster = program
    .command("cluster")
    .description("register Slurm clusters, and serve models there")
    .addHelpText("after", examples("cluster list"));
  const command = (usage: string, description: string, example: string) =>
    cluster
      .command(usage)
      .description(description)
      .addHelpText("after", examples(`cluster ${example}`));
  const withJson = (...about: Parameters<typeof command>) =>
    command(...about).option("--json", "print one JSON document");

  withJson(
    "set <name> <file>",
    "register a cluster, or change the settings that a YAML file names",
    "set hpc hpc.yaml",
  )
    .option("--key <file>", "a private key to use instead of one that MilBench makes")
    .action((name, file, flags) => withApi((api) => set(api, name, file, flags)));
  withJson("list", "list clusters, with their state and clearance", "list --json").action((flags) =>
    withApi((api) => list(api, flags)),
  );
  withJson(
    "confirm <name> [fingerprint]",
    "trust a host's key; without a fingerprint, only show it",
    "confirm hpc SHA256:…",
  )
    .option("--jump", "the jump host's, which comes first")
    .action((name, fingerprint, flags) =>
      withApi((api, session) => confirm(api, session, name, fingerprint, flags)),
    );
  withJson("test <name>", "check sign-in, Slurm, the work folder, Axolotl and tunnels", "test hpc").action(
    (name, flags) => withApi((api) => test(api, name, flags)),
  );
  command(
    "sign-in <name>",
    "sign in with a second factor, and keep the login open on this host",
    "sign-in hpc",
  ).action((name) => withApi((api) => signIn(api, name)));
  withJson(
    "clear <name>",
    "clear a cluster, and the models served there, for close-hold questions",
    "clear hpc",
  )
    .option("--withdraw", "withdraw its clearance instead")
    .action((name, flags) => withApi((api) => clear(api, name, flags)));
  command("remove <name>", "remove a cluster and its key; scores stay", "remove hpc").action((name) =>
    withApi((api) => remove(api, name)),
  );

  const serving = () => import("@/scripts/cli/serve-on-cluster");
  withJson(
    "serve <name> <weights>",
    "serve a folder or Hub name as a job, which a running worker sees through",
    "serve hpc mistralai/Mistral-7B-v0.1 --minutes 120",
  )
    .option("--minutes <n>", "its time limit (default: 60)", Number)
    .option("--gpus <n>", "how many GPUs (default: 1)", Number)
    .option("--model-name <name>", "what to call the model, if it is new")
    .action((name, weights, flags) =>
      withApi(async (api) =>
        (await serving()).serve(api, named(await api.clusters.choices(), name).id, weights, flags),
      ),
    );
  withJson("served", "list the latest served models", "served").action((flags) =>
    withApi(async (api) => (await serving()).listServed(api, flags)),
  );
  withJson("stop <id>", "stop serving a model, and release its GPUs", "stop 4f1c…").action((id, flags) =>
    withApi(async (api) => (await serving()).stop(api, id, flags)),
  );
}
