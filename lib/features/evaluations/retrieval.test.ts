import { eq } from "drizzle-orm";
import { expect, test } from "vitest";
import { db } from "@/db/client";
import { corpusDocuments } from "@/db/schema/corpus";
import { addCorpus } from "@/e2e/support/corpus";
import { apiAs, evaluate, operator, samplesOf, servedModel } from "@/e2e/support/evaluating";
import { writeExam } from "@/e2e/support/exam";
import { addUser, withInstallation } from "@/e2e/support/installation";

withInstallation();

const CODES = ["falcon", "harbor", "lantern", "meadow", "quartz", "saddle"];
const rows = CODES.map((code, place) => ({
  question: `Which gate does ${code} open?`,
  subject: "subject_00",
  choices: ["North", "East", "South", "West"],
  answer: 1 + (place % 3),
}));
const facts = rows.map(({ answer }, place) => `Use ${CODES[place]} at post ${"ABCD"[answer]}.`);
const reader = (prompt) => String(prompt).match(/at post (\w)/)?.[1] ?? "A";
const taskNamed = (name) => [{ file: writeExam({ rows, name }).file }];

test("a task runs with frozen passages beside its closed-book run, in a column of its own", async () => {
  const corpus = await addCorpus([
    { text: facts.slice(0, 5).join("\n\n"), type: "FM", number: "1-0" },
    facts[5],
    { text: "falcon falcon falcon at post D.", status: "held" },
  ]);
  const { request } = await servedModel({ answer: reader });
  const asked = { ...request, tasks: taskNamed("gates"), corpus: corpus.name, passages: 1 };
  const { runs, results } = await evaluate(asked);
  const scores = results.filter(({ metric }) => metric === "acc").map(({ corpus, value }) => [corpus, value]);
  expect(scores).toEqual([
    [null, 0],
    [corpus.name, 1],
  ]);

  const [closed, open] = await Promise.all(runs.map((run) => samplesOf(run)));
  expect(closed[0].prompt).not.toContain("at post");
  expect(open[0].passages).toEqual([{ source: "FM 1-0, page 1", text: facts[0] }]);
  expect(open[0].prompt).toContain(`[1] FM 1-0, page 1\n${facts[0]}\n\n${rows[0].question}`);

  await db()
    .update(corpusDocuments)
    .set({ status: "excluded" })
    .where(eq(corpusDocuments.id, corpus.documentIds[1]));
  const later = await evaluate(asked);
  expect((await samplesOf(later.runs[1]))[5].passages).toEqual([]);
  expect(await samplesOf(runs[1])).toEqual(open);

  const { column, columns } = (await operator.boards.allResults({})).tasks.find(
    ({ name }) => name === "gates",
  );
  expect(column.retrieval).toBeNull();
  expect(columns.map(({ retrieval }) => retrieval?.corpus)).toEqual([undefined, corpus.name, corpus.name]);
});

test("a sample gets the same questions both ways, and its rotations the same passages", async () => {
  const { name } = await addCorpus([facts.join("\n\n")]);
  const { request } = await servedModel({ answer: reader });
  const asked = { ...request, tasks: taskNamed("sampled"), corpus: name, rotate: true };
  await evaluate({ ...asked, limit: 1 });
  const { status, runs } = await evaluate({ ...asked, limit: 2 });
  const [closed, open] = await Promise.all(runs.map((run) => samplesOf(run)));
  expect([status, open.length]).toEqual(["completed", 8]);
  expect(open.map(({ index }) => index)).toEqual(closed.map(({ index }) => index));
  expect(open.map(({ passages }) => passages[0].text)).toEqual(open.map(({ index }) => facts[index]));
});

test("passages that do not fit are never cut", async () => {
  const long = `falcon ${"and so on ".repeat(2000)}`;
  const { name } = await addCorpus([long]);
  const { request } = await servedModel({ answer: reader, contextLength: 1000 });
  const { runs } = await evaluate({ ...request, tasks: taskNamed("long"), corpus: name });
  expect(runs.map(({ status }) => status)).toEqual(["completed", "incomplete"]);
  expect((await samplesOf(runs[1]))[0]).toMatchObject({
    state: "too_long",
    prompt: expect.stringContaining(long),
  });
});

test("an evaluator picks a corpus and previews its passages, but cannot name one that has no text", async () => {
  const api = apiAs(await addUser("evaluator"));
  const { name } = await addCorpus(["An Army commander leads operations and training of Soldiers."]);
  const empty = await addCorpus([{ text: "Held.", status: "held" }]);
  const offered = (await api.evaluations.corpora()).map((corpus) => corpus.name);
  expect([offered.includes(name), offered.includes(empty.name)]).toEqual([true, false]);
  const { model } = await servedModel();
  const asked = { models: [model.id], tasks: ["doctrine-sample"] };
  const [{ first }] = await api.evaluations.preview({ ...asked, corpus: name });
  expect(first.prompt).toContain("An Army commander leads");
  await expect(api.evaluations.start({ ...asked, corpus: empty.name })).rejects.toThrow(/no usable text/);
  await expect(api.evaluations.start({ ...asked, passages: 2 })).rejects.toThrow(/Name one/);
});
