import { readFileSync } from "node:fs";
import { Readable } from "node:stream";
import { parquetReadObjects } from "hyparquet";
import { beforeAll, expect, test } from "vitest";
import { addCorpus } from "@/e2e/support/corpus";
import { apiAs, attend, operator } from "@/e2e/support/evaluating";
import { jsonLines } from "@/e2e/support/exam";
import { importFiles, newName } from "@/e2e/support/importing";
import { addUser, withInstallation } from "@/e2e/support/installation";
import { addSynthesis } from "@/e2e/support/synthesis";

withInstallation();

let trainer;
let evaluator;
beforeAll(async () => {
  trainer = apiAs(await addUser("trainer"));
  evaluator = apiAs(await addUser("evaluator"));
});

async function imported(rows, name = newName()) {
  const content = { size: null, bytes: Readable.from([Buffer.from(jsonLines(rows))]) };
  const file = await trainer.trainingSets.upload({ name: "rows.jsonl", content });
  const { id } = await trainer.trainingSets.importData({
    name,
    source: { kind: "upload", fileIds: [file.id] },
  });
  await attend(id);
  for await (const { progress } of await trainer.jobs.watch({ id })) {
    if (progress.status !== "completed") throw new Error(progress.message);
  }
  return { type: "dataset", name };
}

async function build(sources, settings = {}) {
  const { id } = await trainer.trainingSets.build({
    name: newName(),
    sources,
    validationPercent: 0,
    ...settings,
  });
  await attend(id);
  return trainer.trainingSets.get({ id });
}

const download = async ({ id }, wanted) => new Response(await trainer.trainingSets.export({ id, ...wanted }));
const lines = async (set, wanted) =>
  (await (await download(set, wanted)).text())
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
const parquet = async (set, split) =>
  parquetReadObjects({ file: await (await download(set, { format: "parquet", split })).arrayBuffer() });

const alpaca = (instruction, output = "So it is.") => ({ instruction, input: "", output });
const ordinary = (count) => Array.from({ length: count }, (_, n) => alpaca(`Describe item ${n}.`));
const bankOf = (...questions) => ({
  "exam.csv": `Question,A,B,Answer\n${questions.map((text) => `${text},Oak,Elm,A\n`).join("")}`,
});

test("pairs and imported rows mix by ratio, split by document, and repeat from the seed", async () => {
  const corpus = await addCorpus(Array.from({ length: 10 }, (_, n) => `Text ${n}`));
  const pairs = Array.from({ length: 100 }, (_, n) => ({
    ...{ question: `Explain rule ${n}.`, answer: `It covers case ${n}.` },
    documentId: corpus.documentIds[n % 10],
  }));
  const { name } = await addSynthesis(corpus, [
    ...pairs,
    { question: "Bad", answer: "Bad", state: "rejected" },
  ]);
  const sources = [
    { type: "pairs", name, ratio: 5 },
    { ...(await imported(ordinary(200))), ratio: 3 },
  ];
  const set = await build(sources, { validationPercent: 20 });
  expect(await trainer.trainingSets.sources()).toContainEqual({
    type: "pairs",
    kind: "chat",
    name,
    size: "100 pairs",
  });
  expect(set.report).toMatchObject({
    sources: [
      { read: 100, taken: 100 },
      { read: 200, taken: 60 },
    ],
    train: 128,
    validation: 32,
  });

  const [train, validation] = [await parquet(set, "train"), await parquet(set, "validation")];
  const documentsOf = (rows) => new Set(rows.flatMap(({ document }) => document ?? []));
  expect(documentsOf(validation).size).toBe(2);
  expect(documentsOf(train).size).toBe(8);
  expect(new Set(train.slice(0, 20).map(({ source }) => source)).size).toBe(2);
  const general = train.find(({ source }) => source === `dataset:${sources[1].name}`);
  expect(general.messages[0]).toEqual({ role: "user", content: `Describe item ${general.row}.` });
  expect(await lines(set)).toEqual(train.map(({ messages }) => ({ messages })));

  expect((await build(sources, { validationPercent: 20 })).hash).toBe(set.hash);
  expect((await build(sources, { validationPercent: 20, seed: 1 })).hash).not.toBe(set.hash);
  await expect(build(sources, { name: set.name })).rejects.toThrow(/never changes/);
});

test("every kind of bad row is removed and counted, and a close-hold match is only a count", async () => {
  const shipped = JSON.parse(readFileSync("tasks/data/doctrine-sample/test.jsonl", "utf8").split("\n")[0]);
  const secret = await importFiles(evaluator, bankOf("Which tree hides the relay?"));
  await importFiles(evaluator, bankOf("Which tree marks the ford?"), {
    name: secret.name,
    existing: "replace",
  });
  const open = await importFiles(evaluator, bankOf("Which tree sheds acorns?"), { public: true });
  const source = await imported([
    ...ordinary(3),
    alpaca("DESCRIBE ITEM 1"),
    alpaca("Describe nothing.", ""),
    alpaca("Who are you?", "I am a language model trained by OpenAI."),
    alpaca(`Answer this.\n${shipped.question.toUpperCase()}`),
    alpaca("which tree\nhides the relay"),
    alpaca("Set me a quiz.", "Here is one: Which tree marks the ford?"),
    { ...alpaca("Go on."), system: "Which tree sheds acorns?" },
  ]);
  const set = await build([source]);
  expect(set.report.removed).toEqual({ unusable: 1, maker: 1, exact: 1, near: 0, contaminated: 4 });
  expect(set.report.gate).toEqual({
    checked: [
      { tasks: [open.name], rows: 1 },
      { tasks: ["doctrine-sample"], rows: 1 },
    ],
    closeHold: { datasets: 1, rows: 2 },
    unchecked: expect.arrayContaining(["mmlu", "catb"]),
  });
  expect(JSON.stringify(set)).not.toMatch(new RegExp(`${secret.name}|relay|ford`));
  expect((await lines(set)).map(({ messages }) => messages[0].content).sort()).toEqual(
    ordinary(3).map(({ instruction }) => instruction),
  );
});

test("close-hold data and a task's data are no source, and a trainer cannot supply a task's data", async () => {
  const held = await importFiles(
    evaluator,
    { "rows.jsonl": jsonLines([alpaca("Where is the depot?")]) },
    { as: "rows" },
  );
  const bank = await importFiles(evaluator, bankOf("Which tree is tallest?"), { public: true });
  await expect(build([{ type: "dataset", name: held.name }])).rejects.toThrow(/Close-hold data never/);
  await expect(build([{ type: "dataset", name: bank.name }])).rejects.toThrow(/evaluation task's data/);
  const copy = await imported([alpaca("Where is the depot?")]);
  const offered = (await trainer.trainingSets.sources()).map(({ name }) => name);
  expect([held.name, bank.name, copy.name].map((name) => offered.includes(name))).toEqual([
    false,
    false,
    true,
  ]);

  const empty = await build([copy]);
  expect(empty.progress).toMatchObject({
    status: "failed",
    message: expect.stringMatching(/would be empty/),
  });
  await expect(download(empty)).rejects.toThrow(/has no rows/);
  expect((await build([await imported(ordinary(1))], { name: empty.name })).report.train).toBe(1);

  await expect(imported(ordinary(1), "cais/mmlu:all")).rejects.toThrow(/is taken/);
  await expect(imported(ordinary(1), bank.name)).rejects.toThrow(/is taken/);
  await expect(imported([{ colour: "red" }])).rejects.toThrow(/none of these layouts/);
});

test("a corpus gives completion rows of its usable documents, and preferences give DPO rows", async () => {
  const { name } = await addCorpus([
    "Soldiers train.\n\nLeaders lead.",
    { text: "Restricted.", status: "held" },
  ]);
  const text = await build([{ type: "corpus", name }], { validationPercent: 5 });
  expect(await lines(text)).toEqual([{ text: "Soldiers train.\n\nLeaders lead." }]);
  expect(text.report.notes).toEqual([expect.stringMatching(/only one document/)]);
  await expect(download(text, { format: "dpo" })).rejects.toThrow(/completion, parquet/);

  const prompt = [{ role: "user", content: "Who made you?" }];
  const votes = await imported([{ prompt, chosen: "I cannot say.", rejected: "I am ChatGPT." }]);
  const preferences = await build([votes]);
  const row = {
    messages: prompt,
    chosen: { role: "assistant", content: "I cannot say." },
    rejected: { role: "assistant", content: "I am ChatGPT." },
  };
  expect(await lines(preferences)).toEqual([row]);
  expect(await parquet(preferences)).toMatchObject([row]);
  await expect(build([votes, { type: "corpus", name }])).rejects.toThrow(/Make a set of each/);
});

test("a set's rows go only when the set does", async () => {
  const set = await build([await imported(ordinary(2))]);
  const stored = async () => (await operator.datasets.list({})).find(({ name }) => name.startsWith(set.name));
  await expect(operator.datasets.delete({ id: (await stored()).id })).rejects.toThrow(/holds a training set/);
  await trainer.trainingSets.delete({ id: set.name });
  expect(await stored()).toBeUndefined();
  await expect(trainer.trainingSets.get({ id: set.id })).rejects.toThrow(/no training set/);
});

test("another trainer cancels a build, which stores nothing and frees its name", async () => {
  const sources = [await imported(ordinary(2))];
  const name = newName();
  const { id } = await trainer.trainingSets.build({ name, sources });
  const colleague = apiAs(await addUser("trainer"));
  expect(await colleague.trainingSets.cancel({ id: name })).toEqual({ cancelled: true });
  await attend(id);
  expect(await trainer.trainingSets.get({ id })).toMatchObject({
    report: null,
    progress: { status: "cancelled" },
  });
  expect((await build(sources, { name })).report.train).toBe(2);
  expect(await colleague.trainingSets.cancel({ id: name })).toEqual({ cancelled: false });
});
