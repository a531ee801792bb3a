import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { apiAs, evaluate, operator, servedModel } from "@/e2e/support/evaluating";
import { solveSum, sums, writeExam } from "@/e2e/support/exam";
import { addUser, withInstallation } from "@/e2e/support/installation";
import { OPERATOR } from "@/lib/core/access/actor";
import { resolveTasks } from "./resolve-tasks";

withInstallation();

/** A folder laid out as the harness's are: a template with no extension, members below, and clutter. */
function writeFolder(prefix, files = {}) {
  const { folder, file } = writeExam({ rows: sums(30) });
  const data = (split) => path.join(folder, "data", `${split}.jsonl`);
  const template = readFileSync(file, "utf8").replace(/data\/(\w+)\.jsonl/g, (_, split) => data(split));
  const member = (name, subjects) =>
    `include: ../_template\ntask: ${prefix}_${name}\nrow_filter: {subject: [${subjects}]}\n`;
  const all = {
    _template: `${template}tag: ${prefix}_tasks\n`,
    "parts/small.yaml": member("small", "subject_00"),
    "parts/large.yml": member("large", "subject_01, subject_02"),
    "group.yaml": `group: ${prefix}\ntask: [${prefix}_tasks]\naggregate_metric_list: [{metric: acc}]\n`,
    "python.yaml": `task: other\nprocess_docs: !function utils.${prefix}\nmetadata: {see: ${prefix}_tasks}\n`,
    "compose.yaml": `services: [${prefix}_tasks\n`,
    ...files,
  };
  mkdirSync(path.join(folder, "parts"));
  for (const [name, text] of Object.entries(all)) writeFileSync(path.join(folder, name), text);
  return { file: path.join(folder, "group.yaml"), data };
}

const namesOf = ({ tasks }) => tasks.map(({ definition }) => definition.name);

test("a host group finds its members by a tag that they inherit, and is averaged by size", async () => {
  const wrongBelowTen = (prompt) =>
    /What is \d plus 10\?\n(.*\n){4}Answer:$/.test(prompt) ? "E" : solveSum(prompt);
  const { request } = await servedModel({ answer: wrongBelowTen });
  const { results } = await evaluate({
    ...request,
    method: "generate",
    chat: false,
    tasks: [{ file: writeFolder("a").file }],
  });
  const scores = results
    .filter(({ metric }) => metric === "acc")
    .map(({ task, value, n }) => [task, value, n]);
  expect(scores).toEqual([
    ["a", 2 / 3, 30],
    ["a_large", 1, 20],
    ["a_small", 0, 10],
  ]);
});

test.each([
  ["needs Python", "include: ../_template\ntask: b_odd\nprocess_docs: !function utils.f\n", /!function/],
  ["is not YAML", "task: b_odd\ntag: b_tasks\ndoc_to_text: [\n", /not valid YAML/],
])("a member that %s stops the group instead of being left out", async (_, text, message) => {
  const { file } = writeFolder("b", { "parts/odd.yaml": text });
  await expect(resolveTasks(OPERATOR, [{ file }])).rejects.toThrow(message);
});

test("members that the folder lacks come from the catalogue, and so do tags", async () => {
  const { file } = writeFolder("c", {
    "group.yaml": "group: c\ntask: [c_small, doctrine-sample]\nnum_fewshot: 1\n",
  });
  const { tasks } = await resolveTasks(OPERATOR, [{ file }]);
  expect(tasks.map(({ definition, location }) => [definition.shots, location.kind])).toEqual([
    [1, "host"],
    [1, "bundled"],
  ]);
  expect(namesOf(await resolveTasks(OPERATOR, ["ai2_arc"]))).toEqual(["arc_challenge", "arc_easy"]);
});

test("adding a group stores its members and their data, close-hold", async () => {
  const { file } = writeFolder("d");
  expect((await operator.tasks.addFile({ file })).stored.sort()).toEqual(["d", "d_large", "d_small"]);
  expect(await operator.tasks.get({ name: "d" })).toMatchObject({
    data: "ready",
    closeHold: true,
    members: ["d_large", "d_small"],
  });
});

test("a group's overrides reach no close-hold questions that its author may not see", async () => {
  const [owner, author] = [await addUser("evaluator"), await addUser("evaluator")];
  await operator.tasks.addFile({ file: writeFolder("e").file });
  const { datasetId: id } = await operator.tasks.get({ name: "e_small" });
  const overriding = "group: e_mine\ntask: [e_small]\nsubject_column: question\n";
  await apiAs(author).tasks.create({ source: overriding });
  await apiAs(author).tasks.create({ source: "group: e_plain\ntask: [e_small]\n" });
  await operator.datasets.handOver({ id, email: owner.email });

  await expect(resolveTasks(owner, ["e_mine"])).rejects.toThrow(/its author may not see/);
  await expect(apiAs(author).tasks.update({ name: "e_mine", source: overriding })).rejects.toThrow(
    /may not see the questions/,
  );
  expect(namesOf(await resolveTasks(owner, ["e_plain"]))).toEqual(["e_small"]);
});

test("a stored group reads no host files, even for the operator and through a host task", async () => {
  const author = apiAs(await addUser("evaluator"));
  const { file, data } = writeFolder("f", { "group.yaml": "group: f\ntask: [f_inner]\n" });
  await operator.tasks.addFile({ file: path.join(path.dirname(file), "parts/small.yaml") });
  const files = `dataset_kwargs: {data_files: {test: ${data("dev")}}}`;
  await author.tasks.create({ source: `group: f_inner\ntask: [f_small, doctrine-sample]\n${files}\n` });
  for (const reference of ["f_inner", { file }]) {
    const { tasks } = await resolveTasks(OPERATOR, [reference], { allowMissingData: true });
    expect(tasks.map(({ location }) => location.kind)).toEqual(["missing", "missing"]);
  }
});
