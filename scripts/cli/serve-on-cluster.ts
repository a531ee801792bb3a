import { ROWS_A_PAGE } from "@/lib/core/listing";
import type { ServingSummary } from "@/lib/features/serving/schemas";
import type { Api } from "@/lib/router";
import { printJson, printTable, say } from "./output";

type Flags = { json?: boolean; minutes?: number; gpus?: number; modelName?: string };

/** Tells what it waits for, until it has left this status. */
async function waitWhile(api: Api, first: ServingSummary, status: ServingSummary["status"]) {
  let serving = first;
  if (serving.status !== status) return serving;
  say("Waiting for a worker. Ctrl-C stops only the waiting.");
  for await (const now of await api.serving.watch({ id: first.id })) {
    if (now.status !== status) return now;
    if (now.message && now.message !== serving.message) say(now.message);
    serving = now;
  }
  return serving;
}

export async function serve(api: Api, clusterId: string, weights: string, flags: Flags) {
  const { minutes, gpus, modelName: name } = flags;
  const started = await api.serving.start({ clusterId, weights, minutes, gpus, name });
  const serving = await waitWhile(api, started, "starting");
  if (serving.status !== "ready") process.exitCode = 1;
  if (flags.json) return printJson(serving);
  say(
    serving.status === "ready"
      ? `"${serving.name}" is served until ${serving.slurm?.endsAt}. Stop it sooner with \`milbench cluster stop ${serving.id}\`.`
      : (serving.message ?? "It did not start."),
  );
}

export async function listServed(api: Api, { json }: Flags) {
  const { servings, total } = await api.serving.list({});
  for (let page = 2; page <= Math.ceil(total / ROWS_A_PAGE); page++)
    servings.push(...(await api.serving.list({ page })).servings);
  if (json) return printJson(servings);
  const rows = servings.map(({ id, name, cluster, status, slurm, finishedAt }) => [
    id,
    name,
    cluster.name,
    status,
    finishedAt ?? slurm?.endsAt ?? "",
  ]);
  printTable(["Id", "Model", "Cluster", "Status", "Until"], rows);
}

export async function stop(api: Api, id: string, { json }: Flags) {
  const serving = await waitWhile(api, await api.serving.stop({ id }), "stopping");
  return json ? printJson(serving) : say(serving.message ?? "It is being stopped.");
}
