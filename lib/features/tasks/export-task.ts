import { db } from "@/db/client";
import type { Actor } from "@/lib/core/access/actor";
import { Refusal } from "@/lib/core/errors";
import { exportForHarness, harnessName } from "@/lib/core/harness/harness-export";
import { shotsFor } from "@/lib/core/harness/question-builder";
import { writeYaml } from "@/lib/core/harness/yaml-writer";
import { type Dict, fromPlain } from "@/lib/core/python/values";
import { readRows, revealQuestions, type StoredData, whileRightHolds } from "@/lib/features/datasets";
import { operation } from "@/lib/platform/operation";
import { Download, download } from "@/lib/platform/transfer";
import { type ZippedFile, zipOf } from "@/lib/platform/zip";
import { readBuildOptions } from "./build-questions";
import type { TaskGroup } from "./groups";
import { loadData } from "./load-data";
import { type FrozenTask, resolveTasks } from "./resolve-tasks";
import { byTaskName, shots } from "./schemas";
import { createGuard, inSlices, unguarded } from "./slices";

type ExportedTask = FrozenTask & StoredData;

function groupFile({ name, tasks, averages }: TaskGroup): ZippedFile {
  const aggregates = averages.map(({ metric, weightBySize, filters }) => ({
    metric,
    weight_by_size: weightBySize,
    filter_list: filters ?? undefined,
  }));
  const settings = {
    group: harnessName(name),
    task: tasks.map(harnessName),
    aggregate_metric_list: aggregates.length > 0 ? aggregates : undefined,
  };
  const note = `# In this folder, run: lm_eval --include_path . --tasks ${harnessName(name)} --model MODEL\n`;
  return { name: `${harnessName(name)}.yaml`, content: [[note, writeYaml(fromPlain(settings) as Dict)]] };
}

async function* filesOf(
  actor: Actor,
  tasks: ExportedTask[],
  groups: TaskGroup[],
  asked?: number,
): AsyncGenerator<ZippedFile> {
  const guard = actor.kind === "user" ? createGuard() : unguarded;
  for (const { definition, dataset, version } of tasks) {
    const options = await readBuildOptions(db(), definition, version, shotsFor(definition, asked));
    const { taskFile, dataFileName, dataLine } = guard(() => exportForHarness(definition, options));
    yield { name: taskFile.name, content: [[taskFile.text]] };
    const rows = whileRightHolds(actor, dataset, "export", readRows(db(), version, definition.scoredSplit));
    yield { name: dataFileName, content: inSlices(rows, dataLine, guard) };
  }
  yield* groups.map(groupFile);
}

export const exportTask = operation("tasks:manage")
  .route({
    method: "GET",
    path: "/tasks/{name}/export",
    summary: "Download a task and its data as a zip that lm-evaluation-harness runs",
  })
  .input(byTaskName.extend({ shots: shots.optional() }))
  .output(download)
  .handler(async ({ input: { name, shots }, context: { actor } }) => {
    const { tasks, groups } = await resolveTasks(actor, [name]);
    const names = [...groups, ...tasks.map((task) => task.definition)].map((named) =>
      harnessName(named.name),
    );
    const twice = names.find((file, place) => names.indexOf(file) !== place);
    if (twice)
      throw new Refusal(
        "conflict",
        `Two members of "${name}" would both be exported as ${twice}. Rename one.`,
      );
    const exported: ExportedTask[] = [];
    for (const task of tasks) {
      if (task.location.kind === "hub") {
        throw new Refusal(
          "conflict",
          `The data of "${task.definition.name}" is still on the Hub. Download it first.`,
        );
      }
      const data = await loadData(task.definition, task.location);
      await revealQuestions(actor, data.dataset, "export", { through: "task", task: task.definition.name });
      exported.push({ ...task, ...data });
    }
    const content = zipOf(filesOf(actor, exported, groups, shots));
    // Made now, so that a task which cannot be rendered is refused and does not break off the download.
    const first = await content.next();
    async function* whole() {
      if (!first.done) yield first.value;
      yield* content;
    }
    return new Download({ name: `${harnessName(name)}.zip`, type: "application/zip" }, whole());
  });
