import fs from "node:fs";
import path from "node:path";
import { Refusal } from "@/lib/core/errors";
import { counted } from "@/lib/core/text/numbers";
import { describeSplits } from "@/lib/features/datasets/schemas";
import {
  describeSkipped,
  hubDatasetName,
  type ImportInput,
  type ImportResult,
  parseHubName,
} from "@/lib/features/imports/schemas";
import { print, printJson, say } from "./output";
import { portalRequest } from "./portal-request";
import { finishJob } from "./see-through";
import { withApi } from "./session";

type ImportFlags = Omit<ImportInput, "name" | "source" | "keyBase"> & {
  [Flag in "name" | "subset" | "revision" | "keyBase"]?: string;
} & { [Flag in "append" | "replace" | "json"]?: boolean } & { tag?: Record<string, string> };

type Source = ImportInput["source"];

const FILE_ENDING = /\.(?:jsonl?|ndjson|[ct]sv|txt|gift|xml|xls[xm]?|docx?|parquet|arrow|zip|gz)$/i;

/** A mistyped path is not sent to the Hub. */
export function sourceOf(
  given: string,
  { subset, revision }: Pick<ImportFlags, "subset" | "revision">,
): Source {
  if (fs.existsSync(given)) {
    if (revision)
      throw new Refusal("invalid", `--revision is for a name on the Hub, and ${given} is on this machine.`);
    return { kind: "path", path: path.resolve(given), subset };
  }
  const hub = parseHubName(given);
  if (hub && !FILE_ENDING.test(hub.name) && !fs.existsSync(path.dirname(hub.name))) {
    return { kind: "hub", name: hub.name, subset: subset ?? hub.subset, revision: revision ?? hub.revision };
  }
  throw new Refusal(
    "not_found",
    `${given} does not exist. Check the path, or write a Hub name as owner/name.`,
  );
}

/** Sends a file, or a folder's files under their places in it. Hidden folders such as .git stay behind. */
export async function upload(
  { path: root, subset }: Extract<Source, { kind: "path" }>,
  route = "/files",
): Promise<Source> {
  const isFile = (file: string) => fs.statSync(file).isFile();
  const folder = isFile(root) ? path.dirname(root) : root;
  const places = isFile(root)
    ? [path.basename(root)]
    : fs
        .readdirSync(root, { recursive: true, encoding: "utf8" })
        .filter((place) => !/(^|[/\\])\./.test(place));
  const fileIds: string[] = [];
  for (const name of places.filter((place) => isFile(path.join(folder, place)))) {
    const reply = await portalRequest(route, { name }, await fs.openAsBlob(path.join(folder, name)));
    fileIds.push((await reply.json()).id);
  }
  return { kind: "upload", fileIds, subset };
}

function explain({ skipped, notes }: ImportResult): void {
  for (const note of notes) say(note);
  if (skipped.length > 0) say(`Skipped ${counted(skipped.length, "row")} that cannot be used:`);
  for (const row of skipped) say(`  ${describeSkipped(row)}`);
}

function printResult({ name, version, rows, splits, closeHold, task }: ImportResult): void {
  const marking = closeHold ? "close-hold" : "public";
  const stored = `Imported ${counted(rows, "row")} into "${name}" (${marking}), version ${version}`;
  print(`${stored}: ${describeSplits(splits)}.`);
  if (task)
    say(
      `To evaluate a model on it: milbench eval --url URL --model NAME --task ${/^[\w.-]+$/.test(task) ? task : JSON.stringify(task)}`,
    );
}

export async function importDataset(given: string, flags: ImportFlags): Promise<void> {
  const { name: chosen, subset: _, revision: __, append, replace, tag, keyBase, json, ...options } = flags;
  const source = sourceOf(given, flags);
  const name = chosen ?? (source.kind === "hub" ? hubDatasetName(source) : undefined);
  if (name === undefined) throw new Refusal("invalid", "Give the dataset a name with --name.");
  const result = await withApi(async (api, session) => {
    const { id } = await api.imports.start({
      ...options,
      name,
      source: session.remote && source.kind === "path" ? await upload(source) : source,
      existing: append ? "append" : replace ? "replace" : undefined,
      tags: tag,
      keyBase: keyBase === undefined ? undefined : (Number(keyBase) as 0 | 1),
    });
    await finishJob(api, session, id);
    return api.imports.result({ id });
  });
  explain(result);
  if (json) printJson(result);
  else printResult(result);
}
