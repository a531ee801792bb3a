import { rmSync } from "node:fs";
import { strFromU8, unzipSync } from "fflate";
import { expect, onTestFinished, test, vi } from "vitest";
import { db } from "@/db/client";
import { tasks } from "@/db/schema/tasks";
import { startHubServer } from "@/e2e/servers/hub-server";
import { apiAs, attend, evaluate, operator, servedModel } from "@/e2e/support/evaluating";
import { jsonLines, sums, writeExam } from "@/e2e/support/exam";
import { addUser, withInstallation } from "@/e2e/support/installation";
import { resolveTasks } from "./resolve-tasks";

withInstallation();

const evaluator = async () => apiAs(await addUser("evaluator"));
const sampleAs = async (copyAs) => (await operator.tasks.source({ name: "doctrine-sample", copyAs })).source;
const taskOn = (name, dataset, text = "{{question}}") =>
  `task: ${name}\ndataset_path: ${dataset}\ntest_split: test\ndoc_to_text: "${text}"\ndoc_to_target: answer\ndoc_to_choice: choices\n`;

async function addExam(name, options = {}) {
  const { file, folder } = writeExam({ name, ...options });
  await operator.tasks.addFile({ file, public: options.public });
  rmSync(folder, { recursive: true });
  return operator.tasks.get({ name });
}

test("an added task outlives its files, and previews each row with its key, plain and as chat", async () => {
  expect(await addExam("kept", { public: true })).toMatchObject({
    data: "ready",
    rows: 30,
    closeHold: false,
  });
  const { question } = await operator.tasks.preview({ name: "kept", index: 1, shots: 0 });
  expect(question).toMatchObject({
    prompt: "What is 1 plus 10?\nA. 8\nB. 9\nC. 10\nD. 11\nAnswer:",
    last: false,
  });
  expect(question.choices.filter(({ right }) => right)).toEqual([{ text: " D", right: true }]);
  const past = (await operator.tasks.preview({ name: "kept", index: 99, chat: true })).question;
  expect([past.index, past.last, past.prompt.length]).toEqual([29, true, 11]);
});

test("each evaluated change is a version, and versions and results outlive the task", async () => {
  const { request } = await servedModel();
  const source = await sampleAs("mine");
  await operator.tasks.create({ source });
  const run = () => evaluate({ ...request, tasks: ["mine"], limit: 2 });
  const { id } = await run();
  await run();
  await operator.tasks.update({ name: "mine", source: source.replace("Answer:", "Reply:") });
  await run();
  expect((await operator.tasks.get({ name: "mine" })).versions).toMatchObject([
    { number: 2, changes: ["doc_to_text"], runs: 1 },
    { number: 1, changes: [], runs: 2 },
  ]);
  await operator.tasks.delete({ name: "mine" });
  expect((await operator.tasks.source({ name: "mine", version: 1 })).source).toBe(source);
  expect((await operator.evaluations.get({ id })).results[0]).toMatchObject({ task: "mine", n: 2 });
});

test("only its owner changes a task, and nobody a shipped one", async () => {
  const [owner, other] = [await evaluator(), await evaluator()];
  const source = await sampleAs("owned");
  await owner.tasks.create({ source });
  await owner.tasks.create({ source: "group: holder\ntask: [owned]\n" });
  await expect(owner.tasks.create({ source })).rejects.toThrow(/already named/);
  await expect(other.tasks.update({ name: "owned", source })).rejects.toThrow(/Only the owner/);
  await expect(other.tasks.delete({ name: "owned" })).rejects.toThrow(/Only the owner/);
  await expect(owner.tasks.delete({ name: "owned" })).rejects.toThrow(/"holder" lists/);
  await expect(owner.tasks.update({ name: "owned", source: await sampleAs("x") })).rejects.toThrow(
    /stays "owned"/,
  );
  await expect(owner.tasks.create({ source: await sampleAs("mmlu") })).rejects.toThrow(/ships with/);
  await expect(operator.tasks.addFile({ file: writeExam({ name: "owned" }).file })).rejects.toThrow(
    /already named/,
  );
});

test("a close-hold task shows its source, prompts and export only by right, and each look is recorded", async () => {
  const { datasetId: id, dataName } = await addExam("held");
  const [owner, other] = [await addUser("evaluator"), await addUser("evaluator")];
  await operator.datasets.handOver({ id, email: owner.email });
  const api = apiAs(other).tasks;
  const name = "held";
  const { source } = await apiAs(owner).tasks.source({ name });
  const looks = [
    () => api.source({ name }),
    () => api.preview({ name }),
    () => api.previewDraft({ source, basedOn: name }),
    () => api.previewDraft({ source: taskOn("aimed", dataName) }),
    () => api.create({ source: taskOn("aimed", dataName) }),
  ];
  for (const look of looks) await expect(look()).rejects.toThrow(/may not see the questions/);
  await expect(apiAs(await addUser("trainer")).tasks.preview({ name })).rejects.toThrow(/never holds/);

  for (const right of ["scores", "questions"])
    await apiAs(owner).datasets.setRight({ id, email: other.email, right, granted: true });
  for (const look of looks) await look();
  await expect(api.export({ name })).rejects.toThrow(/may not export/);
  const { records } = await operator.auditLog.search({ text: "dataset.view" });
  expect(records.filter(({ actor }) => actor === other.email)).toHaveLength(4);
});

test("editing the operator's task gives no right to data that comes later", async () => {
  await addExam("shared");
  const [editor, owner] = [await evaluator(), await addUser("evaluator")];
  const { datasetId: id, dataName } = await addExam("later", { rows: sums(12) });
  await editor.tasks.update({ name: "shared", source: taskOn("shared", dataName) });
  await operator.datasets.handOver({ id, email: owner.email });
  await expect(resolveTasks(owner, ["shared"])).rejects.toThrow(/its author may not see/);
});

test("a task that has no data yet shows its source to its owner alone", async () => {
  const [owner, other] = [await evaluator(), await evaluator()];
  const source = taskOn("early", "coming");
  await owner.tasks.create({ source });
  expect(await owner.tasks.source({ name: "early" })).toEqual({ source });
  await expect(other.tasks.source({ name: "early" })).rejects.toThrow(/only its owner/);
});

test("a draft never reads the host's files", async () => {
  const { data } = writeExam();
  const inFiles = `${taskOn("x", "json")}dataset_kwargs: {data_files: {test: ${data}/test.jsonl}}\n`;
  for (const source of [taskOn("x", data), inFiles]) {
    expect(await operator.tasks.previewDraft({ source })).toMatchObject({
      task: { data: "missing" },
      question: null,
    });
  }
  await expect(operator.tasks.previewDraft({ source: "include: exam.yaml\n" })).rejects.toThrow(
    /not available here/,
  );
});

test.each([
  ["test_split:", "test_spilt:", /test_split/],
  ["doc_to_target: answer", "doc_to_target: answr", /answer/],
  ['description: "Q', 'description: "{{topik}}Q', /topik/],
])("the error in place of %s has its line", async (right, wrong, message) => {
  const source = (await sampleAs("x")).replace(right, wrong);
  const error = await operator.tasks.previewDraft({ source }).catch((refusal) => refusal);
  expect(error.message).toMatch(message);
  expect(source.split("\n")[error.data.line - 1]).toContain(wrong);
});

test("a heavy template is broken off", async () => {
  const { dataName } = await addExam("long", { rows: sums(1000), public: true });
  const heavy = taskOn(
    "x",
    dataName,
    "{% for a in range(100) %}{% for b in range(200) %}{% endfor %}{% endfor %}{{question}}",
  );
  const inOneStretch = `${heavy}num_fewshot: 999\n`;
  await expect(operator.tasks.previewDraft({ source: inOneStretch })).rejects.toThrow(/takes too long/);
});

test("a stored task that no longer loads is listed with its problem, and can be mended", async () => {
  await db().insert(tasks).values({ name: "old", source: "task: old\ntag: legacy\nretired_key: 1\n" });
  const listed = await operator.tasks.list();
  expect(listed.find(({ name }) => name === "old")).toMatchObject({
    mayRun: false,
    problem: expect.stringContaining("retired_key"),
  });
  expect(listed.find(({ name }) => name === "doctrine-sample").data).toBe("ready");
  await expect(operator.tasks.create({ source: "group: g\ntask: [legacy]\n" })).rejects.toThrow(
    /retired_key/,
  );
  await operator.tasks.update({ name: "old", source: await sampleAs("old") });
  expect((await operator.tasks.get({ name: "old" })).problem).toBeNull();
});

test("Hub data is downloaded on request, and a group then exports with its tasks", async () => {
  const hub = await startHubServer({
    repositories: { "datasets/acme/sums": { files: { "test.jsonl": jsonLines(sums(4)) } } },
  });
  vi.stubEnv("HF_ENDPOINT", hub.url);
  onTestFinished(hub.close);
  await operator.tasks.create({ source: taskOn("hubbed", "acme/sums") });
  await operator.tasks.create({ source: "group: both\ntask: [hubbed, doctrine-sample]\n" });
  await expect(operator.tasks.export({ name: "both" })).rejects.toThrow(/Download it first/);
  await attend((await operator.tasks.download({ name: "both" })).jobId);

  const files = unzipSync(
    new Uint8Array(await new Response(await operator.tasks.export({ name: "both" })).arrayBuffer()),
  );
  expect(strFromU8(files["milbench_both.yaml"])).toContain(
    "task: [milbench_hubbed, milbench_doctrine-sample]",
  );
  const rows = strFromU8(files["milbench_hubbed.jsonl"]).trim().split("\n");
  expect(rows.map((row) => JSON.parse(row).text)).toEqual(sums(4).map(({ question }) => question));
});
