import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { type DatasetSource, openDataset } from "@/lib/adapters/dataset-files";
import { resolveRepository } from "@/lib/adapters/hub";
import { Refusal } from "@/lib/core/errors";
import type { TaskDefinition } from "@/lib/core/harness/definition";
import { createQuestionBuilder } from "@/lib/core/harness/question-builder";
import { carriedPlace, ORIGIN_FILE } from "@/lib/features/tasks/carried-data";
import { readTaskFile, shippedNames } from "@/lib/features/tasks/catalogue";
import { isHubName, neededSplits, storedNameOf } from "@/lib/features/tasks/data-location";

function hubTasks() {
  return shippedNames().flatMap((name) => {
    const file = `tasks/${name}.yaml`;
    const task = readTaskFile(file, "shipped").file;
    if (task.kind !== "task" || !isHubName(task.definition.dataset.path)) return [];
    const credit = fs.readFileSync(file, "utf8").match(/^# (.*)/)?.[1];
    return { definition: task.definition, credit };
  });
}

async function hubSource({ dataset }: TaskDefinition): Promise<DatasetSource> {
  const { path: name, subset, revision, dataFiles } = dataset;
  const { sha, restricted } = await resolveRepository({
    kind: "dataset",
    name,
    revision: revision ?? undefined,
  });
  if (restricted) {
    const fix = "Import it on the closed network with `milbench dataset import`.";
    throw new Refusal("invalid", `${name} is gated or private, and a bundle's data is public. ${fix}`);
  }
  return { kind: "hub", name, subset: subset ?? undefined, revision: sha, dataFiles: dataFiles ?? undefined };
}

/** Refuses the wrong data here, and not after the bundle has been carried in. */
function tryRow(definition: TaskDefinition, row: string): void {
  const columns = Object.keys(JSON.parse(row));
  createQuestionBuilder(definition, { shots: 0, columns, exampleRows: [], rotate: false })(row, 0);
}

/** Writes the task's splits as JSON Lines, and gives their origin. */
async function copyRows(definition: TaskDefinition, source: DatasetSource, folder: string): Promise<string> {
  const wanted = neededSplits(definition);
  const opened = await openDataset(source, { splits: wanted });
  const hash = createHash("sha256");
  try {
    for (const name of wanted) {
      const isLone = opened.singleSplit && name === definition.scoredSplit;
      const split = opened.splits.find((held) => (opened.singleSplit ? isLone : held.name === name));
      if (!split) {
        const fix = `Give a folder with a file or folder for each of: ${wanted.join(", ")}.`;
        throw new Refusal("invalid", `The data of ${definition.name} has no split named "${name}". ${fix}`);
      }
      const file = path.join(folder, `${name}.jsonl`);
      fs.writeFileSync(file, "");
      for await (const rows of split.rows()) {
        tryRow(definition, rows[0] as string);
        const text = `${rows.join("\n")}\n`;
        hash.update(text);
        fs.appendFileSync(file, text);
      }
    }
  } finally {
    await opened.close();
  }
  return `${definition.dataset.path}@${opened.revision ?? `local-${hash.digest("hex").slice(0, 12)}`}`;
}

/** Copies the data of shipped tasks, each given as NAME or NAME=PATH, and gives their credits. */
export async function carryTasks(choices: string[], carried: string): Promise<string[]> {
  const known = hubTasks();
  const credits: string[] = [];
  for (const choice of choices) {
    const [, name, local] = /^([^=]*)(?:=(.*))?$/s.exec(choice) ?? [];
    const task = known.find(({ definition }) => definition.name === name);
    if (!task) {
      const names = known.map(({ definition }) => definition.name).join(", ");
      throw new Refusal("invalid", `A bundle cannot carry the task "${name}". Choose from: ${names}.`);
    }
    const { definition, credit } = task;
    console.error(`Copying the data of ${name}…`);
    const source: DatasetSource = local
      ? { kind: "path", path: path.resolve(local), subset: definition.dataset.subset ?? undefined }
      : await hubSource(definition).catch((cause) => {
          if (!(cause instanceof Refusal) || cause.code === "invalid") throw cause;
          throw new Refusal(cause.code, `${cause.message} A local copy is given as --task ${name}=PATH.`, {
            cause,
          });
        });
    const folder = path.join(carried, carriedPlace(storedNameOf(definition.dataset)));
    fs.mkdirSync(folder, { recursive: true });
    const origin = await copyRows(definition, source, folder);
    fs.writeFileSync(path.join(folder, ORIGIN_FILE), origin);
    credits.push(`${name}, ${origin}. ${credit}`);
  }
  return credits;
}
