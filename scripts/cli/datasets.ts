import { Refusal } from "@/lib/core/errors";
import { describeSplits } from "@/lib/features/datasets/schemas";
import type { Api } from "@/lib/router";
import { printDownload, printJson, printTable, say } from "./output";
import { portalRequest } from "./portal-request";
import { withApi } from "./session";

async function datasetNamed(api: Api, name: string) {
  const [dataset] = await api.datasets.list({ name });
  if (dataset) return dataset;
  throw new Refusal(
    "not_found",
    `There is no dataset named "${name}". \`milbench dataset list\` shows those there are.`,
  );
}

export function exportDataset(name: string, { split, at }: { split?: string; at?: number }): Promise<void> {
  return withApi(async (api, { remote }) => {
    const { id, splits } = await datasetNamed(api, name);
    const wanted = { split, version: at };
    const content = remote
      ? (await portalRequest(`/datasets/${id}/export`, wanted)).body
      : await api.datasets.export({ id, ...wanted });
    if (!split && !at && splits.length > 1) {
      say(`Each row names its split: ${describeSplits(splits)}. --split gives one, exactly as it is stored.`);
    }
    await printDownload(content);
  });
}

export async function listDatasets({ json }: { json?: boolean }): Promise<void> {
  const datasets = await withApi((api) => api.datasets.list({}));
  if (json) return printJson({ datasets });
  printTable(
    ["Name", "Kind", "Marking", "Version", "Rows", "Owner"],
    datasets.map(({ name, isBank, closeHold, version, splits, owner }) => [
      ...[name, isBank ? "bank" : "rows", closeHold ? "close-hold" : "public"],
      ...[String(version), describeSplits(splits), owner ?? "all evaluators"],
    ]),
  );
}

export async function handOver(name: string, { to }: { to: string }): Promise<void> {
  await withApi(async (api) => api.datasets.handOver({ id: (await datasetNamed(api, name)).id, email: to }));
  say(`"${name}" now belongs to ${to}.`);
}
