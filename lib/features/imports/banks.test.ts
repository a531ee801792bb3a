import { eq } from "drizzle-orm";
import { expect, test } from "vitest";
import { db } from "@/db/client";
import { datasetRows } from "@/db/schema/datasets";
import { questions, tasks } from "@/db/schema/tasks";
import { apiAs, evaluate, operator, samplesOf, servedModel } from "@/e2e/support/evaluating";
import { jsonLines, sums } from "@/e2e/support/exam";
import {
  examCsv,
  exported,
  importFiles,
  newName,
  previewOf,
  runImport,
  uploaded,
} from "@/e2e/support/importing";
import { addUser, withInstallation } from "@/e2e/support/installation";

import { describeSkipped } from "./schemas";

withInstallation();

const AMBIGUOUS = "Question,A,B,C,Answer\nWhich is a colour?,red,dog,cat,1\nWhich is a pet?,sky,dog,sea,2\n";
const rowsOf = async (id, wanted = {}) => (await operator.datasets.rows({ id, limit: 100, ...wanted })).rows;
const run = async (task) => (await evaluate({ ...(await servedModel()).request, tasks: [task] })).runs[0];

test("an exam becomes a task that sends the prompt its preview showed, and lists what it skipped", async () => {
  const source = await uploaded(operator, { "final.csv": `${examCsv(8)}Which has no key?,1,2,3,4,\n` });
  const preview = await previewOf(operator, source, { examples: true });
  const skipped = [{ line: 10, reason: "It has no answer key." }];
  expect(preview.report).toMatchObject({
    count: 8,
    skipped,
    columns: { question: "Question", answer: "Answer" },
  });
  const result = await runImport(operator, { source, examples: true });
  expect(result).toMatchObject({ task: result.name, rows: 8, skipped });
  const scored = await run(result.name);
  expect(scored).toMatchObject({ total: 3, shots: 5, score: { value: 1 } });
  expect((await samplesOf(scored))[0].prompt).toBe(preview.prompt);
});

test("an open question stops an import with its flag, and a preview asks it", async () => {
  const source = await uploaded(operator, { "exam.csv": AMBIGUOUS });
  expect(await previewOf(operator, source)).toMatchObject({
    splits: [],
    report: { question: { option: "keyBase" } },
  });
  await expect(runImport(operator, { source })).rejects.toThrow("--key-base 0|1");
  const { id } = await importFiles(operator, { "exam.csv": AMBIGUOUS }, { keyBase: 1 });
  expect((await rowsOf(id)).map(({ data }) => JSON.parse(data).answer)).toEqual([0, 1]);
});

test("appended exams keep earlier row ids and the examples, and are scored per tag", async () => {
  const { id, name } = await importFiles(operator, { "one.csv": examCsv(9) }, { examples: true });
  const [test1, dev1] = [await rowsOf(id), await rowsOf(id, { split: "dev" })];
  const append = { name, existing: "append", examples: true };
  const tags = { course: "MS200", level: "basic" };
  await importFiles(operator, { "two.csv": examCsv(6, { first: 100 }) }, { ...append, tags });
  const ownColumn = examCsv(2, { first: 200 })
    .replace("Answer", "Answer,Course")
    .replace(/(?<=,[A-D])$/gm, ",MS300");
  await expect(importFiles(operator, { "three.csv": ownColumn }, { ...append, tags })).rejects.toThrow(
    'own "course" column',
  );
  expect(await importFiles(operator, { "three.csv": ownColumn }, append)).toMatchObject({
    version: 3,
    rows: 2,
  });

  const [test3, dev3] = [await rowsOf(id), await rowsOf(id, { split: "dev" })];
  expect([test3.slice(0, 4), dev3]).toEqual([test1, dev1]);
  expect(new Set([...test3, ...dev3].map((row) => row.id)).size).toBe(17);
  const { summary } = await run(name);
  expect(summary.tags.map(({ tag, name, n }) => `${tag} ${name} ${n}`).sort()).toEqual([
    "course MS200 6",
    "course MS300 2",
    "level basic 6",
  ]);
});

test("an append leaves an edited task alone, and says so", async () => {
  const { name } = await importFiles(operator, { "one.csv": examCsv(3) });
  const [{ source }] = await db().select().from(tasks).where(eq(tasks.name, name));
  const edited = `${source}description: Answer as a cadet.\n`;
  await db().update(tasks).set({ source: edited }).where(eq(tasks.name, name));
  const { notes } = await importFiles(
    operator,
    { "two.csv": examCsv(3) },
    { name, existing: "append", tags: { course: "X" } },
  );
  expect(notes).toEqual([expect.stringContaining("keeps its own settings")]);
  expect(await db().select().from(tasks).where(eq(tasks.name, name))).toMatchObject([{ source: edited }]);
});

test("a bank's export imports as a bank again, and a late row that is no question is listed", async () => {
  const text = jsonLines(sums(300));
  const { id, task } = await importFiles(operator, { "bank.jsonl": text });
  expect(await exported(operator, { id })).toBe(text);
  expect(await run(task)).toMatchObject({ total: 300, score: { value: 1 } });
  const flawed = await importFiles(operator, {
    "bank.jsonl": `${text}{"question":"Why?","choices":["a","b"],"answer":7}\n`,
  });
  expect(flawed).toMatchObject({ rows: 300, skipped: [{ line: 301 }] });
});

test("a bank named catb feeds the shipped task, and no bank takes another task's name", async () => {
  const result = await importFiles(
    operator,
    { "exam.csv": examCsv(4) },
    { name: "catb", tags: { course: "MS100" } },
  );
  expect(result.task).toBe("catb");
  expect(await db().$count(tasks, eq(tasks.name, "catb"))).toBe(0);
  expect(await run("catb")).toMatchObject({ total: 4, score: { value: 1 } });
  await expect(importFiles(operator, { "exam.csv": examCsv(4) }, { name: "gsm8k" })).rejects.toThrow(
    "already named",
  );
  expect(await operator.datasets.list({ name: "gsm8k" })).toEqual([]);
});

test("a bank is deleted with its task and prompts, unless a result depends on it", async () => {
  const api = apiAs(await addUser("evaluator"));
  const used = await importFiles(api, { "exam.csv": examCsv(4) });
  await run(used.name);
  await expect(api.datasets.delete(used)).rejects.toThrow("Results depend on");
  expect(await api.datasets.get(used)).toMatchObject({ task: used.name });

  const stored = async () => [
    await db().$count(datasetRows),
    await db().$count(questions),
    await db().$count(tasks),
  ];
  const before = await stored();
  const name = newName();
  const unused = await importFiles(api, { "exam.csv": examCsv(4) }, { name });
  const { request } = await servedModel({ dialect: "openai" });
  expect(await evaluate({ ...request, tasks: [name], method: "loglikelihood" })).toMatchObject({
    status: "failed",
    runs: [],
  });
  expect(await db().$count(questions)).toBe(before[1] + 4);
  await api.datasets.delete(unused);
  expect(await stored()).toEqual(before);
});

test("deleting a bank spares a task that only shares its name", async () => {
  const name = newName();
  await operator.tasks.create({
    source: `task: ${name}\ndataset_path: other\ntest_split: test\ndoc_to_text: q\ndoc_to_target: a\n`,
  });
  const bank = await importFiles(operator, { "bank.jsonl": jsonLines(sums(4)) }, { name });
  expect(bank).toMatchObject({ task: null, notes: [expect.stringContaining("No task was made")] });
  await operator.datasets.delete(bank);
  expect(await db().$count(tasks, eq(tasks.name, name))).toBe(1);
});

test("an exam appended to rows that were kept as they are is kept as it is too", async () => {
  const { id, name } = await importFiles(operator, { "one.csv": examCsv(1) }, { as: "rows" });
  await importFiles(operator, { "two.csv": examCsv(1) }, { name, existing: "append" });
  const [first, second] = await rowsOf(id);
  expect(second.data).toBe(first.data);
});

test("several exams in one upload are one bank, and a skipped row names its file", async () => {
  const exams = {
    "one.csv": examCsv(3),
    "two.csv": `${examCsv(2, { first: 50 })}Which has no key?,1,2,3,4,\n`,
  };
  const { name, task, rows, skipped } = await importFiles(operator, exams);
  expect([task, rows, skipped.map(describeSkipped)]).toEqual([
    name,
    5,
    ["two.csv, line 4: It has no answer key."],
  ]);
});

test.each([
  [
    "exam.gift",
    (rows) => rows.map(({ question }) => `${question} {=right ~wrong ~worse ~worst}\n\n`).join(""),
  ],
  ["exam.jsonl", (rows) => jsonLines(rows.map((row) => ({ ...row, answer: 0 })))],
])("%s, whose keys all come first, gives no credit for always answering A", async (file, write) => {
  const { name, notes } = await importFiles(operator, { [file]: write(sums(80)) });
  expect(notes.join()).toContain("shuffles the options");
  const { request } = await servedModel({ answer: () => "A" });
  const [{ value }] = (await evaluate({ ...request, tasks: [name] })).results;
  expect(Math.abs(value - 0.25)).toBeLessThan(0.15);
});
