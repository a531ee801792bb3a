import { eq } from "drizzle-orm";
import { beforeAll, expect, test } from "vitest";
import { db } from "@/db/client";
import { corpusDocuments } from "@/db/schema/corpus";
import { taskSources } from "@/db/schema/task-building";
import { newModel, newTask, setDataset } from "@/e2e/support/boards";
import { addCorpus } from "@/e2e/support/corpus";
import { apiAs, attend, evaluate, operator } from "@/e2e/support/evaluating";
import { sums, writeExam } from "@/e2e/support/exam";
import { importFiles, newName } from "@/e2e/support/importing";
import { addUser, withInstallation } from "@/e2e/support/installation";
import { chatRow, shortExam } from "@/e2e/support/short-exam";
import { buildSet, setOfRows } from "@/e2e/support/training-data";
import { OPERATOR } from "@/lib/core/access/actor";
import { failJob, startJob } from "@/lib/platform/jobs/lifecycle";
import { holdTrainingData, recordLineage, releaseTrainingData } from "./index";

withInstallation();

let trainer;
let admin;
beforeAll(async () => {
  trainer = apiAs(await addUser("trainer"));
  admin = apiAs(await addUser("admin"));
});

const MARKS = /contaminated|source_documents|overlap_unchecked/;
const marksOf = ({ verdicts }) => verdicts.map(({ kind }) => kind).filter((kind) => MARKS.test(kind));
const marksNow = async ({ id }) => (await operator.evaluations.get({ id })).runs.map(marksOf);
const declare = (model, ...sets) => admin.lineage.declare({ id: model.id, setIds: sets.map(({ id }) => id) });
const sumsAsRows = (rows) => rows.map(({ question }) => chatRow(question));

async function trained(model, set, base = { type: "path", path: "/base" }) {
  const recipe = { base, stages: [{ data: set.data }] };
  return db().transaction(async (tx) => {
    const { id } = await startJob(tx, { actor: OPERATOR, attendsJobs: true }, "check-overlaps", {});
    await holdTrainingData(tx, id, recipe);
    await recordLineage(tx, model.id, recipe, id);
    return id;
  });
}

test("forty short questions, trained and then imported as a bank, mark the score wherever it is shown", async () => {
  const { rows, csv } = shortExam();
  const [parent, child] = [await newModel(5), await newModel(5)];
  await trained(child, await setOfRows(trainer, rows));
  const name = newName();
  await importFiles(apiAs(OPERATOR), { "exam.csv": csv }, { name });
  const clearedUrls = [...parent.urls, ...child.urls];
  const { runs, results } = await evaluate({
    models: [parent.id, child.id],
    tasks: [name],
    clearedUrls,
    shots: 0,
  });
  expect(runs.map(marksOf)).toEqual([[], ["contaminated"]]);
  expect(runs[1].verdicts[0].message).toContain("quotes 40 of the task's questions");
  expect(marksOf(results.at(-1))).toEqual(["contaminated"]);

  const { headline } = await operator.comparisons.compare({ first: parent.id, second: child.id });
  expect(headline).toContain(`Contaminated: ${child.name} on ${name}.`);

  const { id } = await operator.boards.create({ name: "Trial", tasks: [name], modelIds: [child.id] });
  const board = await operator.boards.get({ id, as: "leader" });
  expect(marksOf(board.rows[0].cells[0])).toEqual(["contaminated"]);
  expect(board.headline.text).toContain(`${child.name} was trained on some of these questions`);
  const lines = (await new Response(await operator.boards.export({ board: id })).text()).split("\n");
  const ofChild = lines.filter((line) => line.startsWith(child.name));
  expect(ofChild.some((line) => line.includes("Overall average"))).toBe(true);
  expect(ofChild.filter((line) => !line.includes("contaminated"))).toEqual([]);
});

test("a declared set leaves earlier scores unchecked until its job has run, and reaches descendants", async () => {
  const questions = sums(40, 2, 5000);
  const set = await setOfRows(trainer, sumsAsRows(questions.slice(0, 3)));
  const [grandparent, parent, model] = [await newModel(5), await newModel(5), await newModel(5)];
  await admin.models.update({ id: parent.id, kind: "fine-tuned", parentId: grandparent.id });
  await admin.models.update({ id: model.id, kind: "fine-tuned", parentId: parent.id });
  const [quoted, clean] = [
    await model.run(writeExam({ name: "quoted", rows: questions })),
    await model.run(newTask()),
  ];
  const marks = async () => [...(await marksNow(quoted)), ...(await marksNow(clean))];
  expect(await marks()).toEqual([[], []]);

  const { jobId } = await declare(grandparent, set);
  expect(await marks()).toEqual([["overlap_unchecked"], ["overlap_unchecked"]]);
  await attend(jobId);
  expect(await marks()).toEqual([["contaminated"], []]);

  await declare(grandparent);
  expect(await marks()).toEqual([[], []]);
  expect(await declare(grandparent, set)).toEqual({ jobId: null });
  await admin.models.remove({ id: parent.id });
  await admin.models.remove({ id: grandparent.id });
  expect(await marks()).toEqual([["contaminated"], []]);
  expect((await trainer.lineage.get({ id: model.id })).trainedOn).toMatchObject([
    { name: set.name, rows: 3, inheritedFrom: grandparent.name },
  ]);
});

test("only the questions that a task asks count, not its examples or the rows that it filters out", async () => {
  const rows = sums(40, 2, 7000);
  const model = await newModel(5);
  await trained(model, await setOfRows(trainer, sumsAsRows(rows.slice(0, 5))));
  const only = (subject) =>
    writeExam({ name: subject, rows, edit: (yaml) => `${yaml}row_filter: {subject: [${subject}]}\n` });
  expect(await marksNow(await model.run(only("subject_00")))).toEqual([["contaminated"]]);
  expect(await marksNow(await model.run(only("subject_01")))).toEqual([[]]);
});

test("a filtered task is checked after its run without passages has been deleted", async () => {
  const rows = sums(40, 2, 9000);
  const set = await setOfRows(trainer, sumsAsRows(rows.slice(0, 5)));
  const [model, corpus] = [await newModel(5), await addCorpus(["Ten plus ten is twenty."])];
  const task = writeExam({
    name: "open",
    rows,
    edit: (yaml) => `${yaml}row_filter: {subject: [subject_00]}\n`,
  });
  const openBook = await model.run(task, { corpus: corpus.name });
  await operator.evaluations.deleteRun({ id: openBook.runs.find((run) => !run.retrieval).id });
  await attend((await declare(model, set)).jobId);
  expect(await marksNow(openBook)).toEqual([["contaminated"]]);
});

test("a check whose job failed is made all the same", async () => {
  const rows = sums(40, 2, 11_000);
  const set = await setOfRows(trainer, sumsAsRows(rows.slice(0, 3)));
  const model = await newModel(5);
  const evaluation = await model.run(writeExam({ name: "failing", rows }));
  const { jobId } = await declare(model, set);
  await failJob(db(), jobId, "Its worker was too old.");
  expect(await marksNow(evaluation)).toEqual([["overlap_unchecked"]]);
  await attend(jobId);
  expect(await marksNow(evaluation)).toEqual([["contaminated"]]);
});

test("training on a task's source documents is a mark of its own, even after the corpus is gone", async () => {
  const corpus = await addCorpus(["Convoys halt at dusk.", "Radios are checked at dawn."]);
  const set = await buildSet(trainer, [{ type: "corpus", name: corpus.name }]);
  const [document] = await db().select().from(corpusDocuments).where(eq(corpusDocuments.corpusId, corpus.id));
  await trainer.corpora.remove({ id: corpus.id });
  const [task, model] = [newTask(), await newModel(5)];
  const evaluation = await model.run(task);
  const datasetId = await setDataset(task, { closeHold: false });
  await db()
    .insert(taskSources)
    .values({ datasetId, documentId: -1, hash: document.hash, citation: "Its copy" });
  await attend((await declare(model, set)).jobId);
  expect(await marksNow(evaluation)).toEqual([["source_documents"]]);

  const entryFor = async (api) => (await api.lineage.get({ id: model.id })).trainedOn[0];
  expect(await entryFor(trainer)).toMatchObject({ documents: 2, files: ["1.txt", "2.txt"] });
  expect(await entryFor(apiAs(await addUser("tester")))).toMatchObject({ documents: 2, files: [] });
});

test("a model keeps what its base was trained on, and data that a job or model used cannot be deleted", async () => {
  const [first, second] = [
    await setOfRows(trainer, [chatRow("Describe mud.")]),
    await setOfRows(trainer, [chatRow("Describe fog.")]),
  ];
  const [base, model] = [await newModel(5), await newModel(5)];
  await trained(base, first);
  const jobId = await trained(model, second, { type: "trained", modelId: base.id });
  await declare(model);
  const { trainedOn } = await trainer.lineage.get({ id: model.id });
  expect(trainedOn.map(({ name, inheritedFrom }) => [name, inheritedFrom])).toEqual([
    [first.name, base.name],
    [second.name, null],
  ]);

  const remove = () => trainer.trainingSets.delete({ id: second.id });
  await expect(remove()).rejects.toThrow("A training job uses");
  await releaseTrainingData(db(), jobId);
  await expect(remove()).rejects.toThrow("A model was trained on");
  expect(await trainer.trainingSets.rows({ id: second.id })).toHaveLength(1);
  await admin.models.remove({ id: model.id });
  expect(await remove()).toEqual({ id: second.id });
});
