import { eq } from "drizzle-orm";
import { db } from "@/db/client";
import { datasets, datasetVersions } from "@/db/schema/datasets";
import { taskVersions } from "@/db/schema/tasks";
import { evaluate, servedModel } from "./evaluating";
import { solveSum, sums, writeExam } from "./exam";

/** A task of 40 sums that no other test shares, with its own data. */
export function newTask(edit?) {
  const first = 4 * Math.floor(Math.random() * 1e8);
  const name = `exam-${first}`;
  return { name, ...writeExam({ name, rows: sums(40, 2, first), edit }) };
}

/** A model that gets `skill.right` of every ten sums right; a test may change that between runs. */
export async function newModel(right: number) {
  const skill = { right };
  const served = await servedModel({
    answer(prompt) {
      const [, left = "0"] = [...prompt.matchAll(/What is (\d+) plus 10/g)].at(-1) ?? [];
      const key = solveSum(prompt);
      return Number(left) % 10 < skill.right ? key : "BCDA"["ABCD".indexOf(key)];
    },
  });
  const run = (task, settings = {}) =>
    evaluate({ ...served.request, tasks: [{ file: task.file }], ...settings });
  return { ...served.model, server: served.server, skill, run };
}

/** Changes the dataset of a task that has been run, and gives its id. */
export async function setDataset(task, change) {
  const [{ id }] = await db()
    .select({ id: datasetVersions.datasetId })
    .from(taskVersions)
    .innerJoin(datasetVersions, eq(datasetVersions.id, taskVersions.datasetVersionId))
    .where(eq(taskVersions.taskName, task.name));
  await db().update(datasets).set(change).where(eq(datasets.id, id));
  return id;
}
