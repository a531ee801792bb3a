import { Refusal } from "@/lib/core/errors";
import type { Format } from "@/lib/core/training-data/formats";
import type { Source } from "@/lib/core/training-data/recipe";
import {
  describeRows,
  gateLines,
  KIND_LABELS,
  removalLines,
  type TrainingSet,
} from "@/lib/features/training-sets/schemas";
import { sourceOf, upload } from "./import-dataset";
import { printDownload, printJson, printTable, say } from "./output";
import { portalRequest } from "./portal-request";
import { finishJob } from "./see-through";
import { withApi } from "./session";

interface BuildFlags {
  name: string;
  ratio?: number[];
  validation?: number;
  seed?: number;
  ownName?: string;
  json?: boolean;
}

const usage = (message: string) => new Refusal("invalid", message);

function printSet(set: TrainingSet, json?: boolean): void {
  const { name, recipe, report, progress } = set;
  if (json) printJson(set);
  if (!report) {
    say(`The build of "${name}" is ${progress.status}. ${progress.message ?? ""}`);
    return;
  }
  const tables: [string[], (string | number)[][]][] = [
    [
      ["Source", "Read", "In the set"],
      report.sources.map(({ read, taken }, place) => [recipe.sources[place]?.name ?? "", read, taken]),
    ],
    [["Removed", "Rows"], removalLines(report)],
    [["Checked against", "Rows removed"], gateLines(report.gate)],
  ];
  for (const [header, rows] of json ? [] : tables) {
    printTable(
      header,
      rows.map((cells) => cells.map((cell) => cell.toLocaleString("en-US"))),
    );
    process.stdout.write("\n");
  }
  const { unchecked } = report.gate;
  if (unchecked.length > 0) say(`Not checked, because their data is not here: ${unchecked.join(", ")}.`);
  for (const note of report.notes) say(note);
  say(`"${name}" has ${describeRows(report)}.`);
}

export async function importData(given: string, { name, subset }: { name: string; subset?: string }) {
  const found = sourceOf(given, { subset });
  await withApi(async (api, session) => {
    const source = session.remote && found.kind === "path" ? await upload(found, "/training-uploads") : found;
    await finishJob(api, session, (await api.trainingSets.importData({ name, source })).id);
    const stored = (await api.trainingSets.sources()).find(
      (one) => one.type === "dataset" && one.name === name,
    );
    say(`Imported ${stored?.size ?? "the rows"} as "${name}". A set takes them with --dataset.`);
  });
}

export async function buildSet(
  given: Source[],
  { name, ratio, validation, seed, ownName, json }: BuildFlags,
) {
  if (given.length === 0) throw usage("Name a source with --pairs, --dataset or --corpus.");
  if (ratio && ratio.length !== given.length)
    throw usage(`--ratio needs one number for each of the sources, ${given.length} in all.`);
  const sources = given.map((source, place) => ({ ...source, ratio: ratio?.[place] }));
  const set = await withApi(async (api, session) => {
    const { id } = await api.trainingSets.build({
      name,
      sources,
      validationPercent: validation,
      seed,
      ownName,
    });
    await finishJob(api, session, id);
    return api.trainingSets.get({ id });
  });
  printSet(set, json);
}

export function exportSet(name: string, wanted: { format?: Format; split?: "train" | "validation" }) {
  if (wanted.format === "parquet" && process.stdout.isTTY)
    throw usage("Parquet is not text. Send it to a file with > FILE.");
  return withApi(async (api, { remote }) => {
    const { id } = await api.trainingSets.get({ id: name });
    await printDownload(
      remote
        ? (await portalRequest(`/training-sets/${id}/export`, wanted)).body
        : await api.trainingSets.export({ id, ...wanted }),
    );
  });
}

export async function showSet(name: string, { json }: { json?: boolean }) {
  printSet(await withApi((api) => api.trainingSets.get({ id: name })), json);
}

export async function listSets({ json }: { json?: boolean }) {
  const sets = await withApi((api) => api.trainingSets.list());
  if (json) return printJson({ sets });
  printTable(
    ["Name", "Holds", "Rows"],
    sets.map(({ name, kind, report, progress }) => [
      name,
      KIND_LABELS[kind],
      report ? describeRows(report) : progress.status,
    ]),
  );
}

export async function deleteSet(name: string) {
  await withApi((api) => api.trainingSets.delete({ id: name }));
  say(`Deleted "${name}".`);
}
