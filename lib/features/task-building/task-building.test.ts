import { eq } from "drizzle-orm";
import { expect, test } from "vitest";
import { db } from "@/db/client";
import { taskSources } from "@/db/schema/task-building";
import { isJudging, passageIn } from "@/e2e/servers/pair-writer";
import { writeQuestion } from "@/e2e/servers/question-writer";
import { addCorpus } from "@/e2e/support/corpus";
import { apiAs, attend, evaluate, operator, samplesOf, servedModel } from "@/e2e/support/evaluating";
import { addUser, withInstallation } from "@/e2e/support/installation";
import { manual } from "@/e2e/support/manual";
import { applyStaged, decideOn } from "@/e2e/support/reviewing";

withInstallation();

async function begin(form, request = {}, api = operator) {
  const corpus = await addCorpus([{ text: manual(120), title: "Reserved" }, manual(20, 2)]);
  await api.corpora.reserve({ id: corpus.id, documents: corpus.documentIds.slice(0, 1) });
  const asked = { corpus: corpus.id, name: corpus.name, forms: [form], size: 12, ...request };
  const [{ id, name }] = await api.taskBuilds.start(asked);
  return { id, name, corpus, asked, finish: () => attend(id).then(() => api.taskBuilds.get({ id })) };
}

async function writer(options = {}) {
  const { server, model, request } = await servedModel({ reply: writeQuestion, record: true, ...options });
  const sent = () => server.requests.prompts.filter((prompt) => passageIn(prompt) || isJudging(prompt));
  return { server, model, request, sent, cast: { generator: model.id, clearedUrls: model.urls } };
}

async function rowsOf(name) {
  const { datasetId: id } = await operator.tasks.get({ name });
  const text = await new Response(await operator.datasets.export({ id })).text();
  return text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

test.each(["mr", "nsr", "para", "ssb"])(
  "%s is built from reserved documents, balanced, and runs",
  async (form) => {
    const { cast, request } = await writer({ answer: () => (form === "mr" ? "A" : "Yes") });
    const { name, finish } = await begin(form, cast);
    const { made, shortcuts, documents } = await finish();
    expect(made).toBeGreaterThanOrEqual(8);
    expect([shortcuts.questions, documents]).toEqual([made, ["Reserved"]]);
    for (const row of await rowsOf(name)) expect(row.source).toMatch(/^Reserved, page \d+$/);
    expect(await operator.tasks.get({ name })).toMatchObject({
      closeHold: true,
      generated: true,
      rows: made,
    });
    const { results } = await evaluate({ ...request, tasks: [name] });
    expect(results[0]).toMatchObject({ value: shortcuts.chance, n: made });
  },
);

test("another evaluator reads a built task, a trainer does not, and its sources outlast the corpus", async () => {
  const [builder, colleague, trainer] = await Promise.all(
    ["evaluator", "evaluator", "trainer"].map(async (role) => apiAs(await addUser(role))),
  );
  const { name, corpus, finish } = await begin("mr", {}, builder);
  await finish();
  await trainer.corpora.remove({ id: corpus.id });
  expect((await colleague.tasks.preview({ name })).question.prompt).toContain("[MASK]");
  await expect(trainer.tasks.preview({ name })).rejects.toMatchObject({ code: "forbidden" });
  const { datasetId } = await colleague.tasks.get({ name });
  const sources = await db().select().from(taskSources).where(eq(taskSources.datasetId, datasetId));
  expect(sources).toMatchObject([{ documentId: corpus.documentIds[0], citation: "Reserved" }]);

  await decideOn(name, 0, { action: "retire" });
  await applyStaged(name);
  expect((await colleague.taskBuilds.get({ id: name })).shortcuts.questions).toBe(11);
  await colleague.taskBuilds.remove({ id: name });
  await expect(colleague.tasks.get({ name })).rejects.toMatchObject({ code: "not_found" });
});

test("the same files and seed give the same questions, and a name is given once", async () => {
  const [first, second] = [await begin("nsr"), await begin("nsr")];
  await Promise.all([first.finish(), second.finish()]);
  expect(await rowsOf(first.name)).toEqual(await rowsOf(second.name));
  await expect(operator.taskBuilds.start(first.asked)).rejects.toMatchObject({ code: "conflict" });
});

test("a corpus without reserved documents, or without prose, is refused with the cause", async () => {
  const corpus = await addCorpus(["SHORT LIST\n\n1 2 3"]);
  const asked = { corpus: corpus.id, name: corpus.name, forms: ["mr"] };
  await expect(operator.taskBuilds.start(asked)).rejects.toThrow("no document that is reserved");
  const [{ id }] = await operator.taskBuilds.start({ ...asked, documents: "all" });
  await attend(id);
  expect((await operator.taskBuilds.get({ id })).progress.message).toContain("too little English prose");
});

test("nothing goes to an uncleared server, and a withdrawn clearance stops the build until it is back", async () => {
  const { model, server, sent } = await writer();
  const evaluator = apiAs(await addUser("evaluator"));
  for (const clearedUrls of [[], model.urls])
    await expect(begin("ssb", { generator: model.id, clearedUrls }, evaluator)).rejects.toMatchObject({
      code: "forbidden",
    });
  const { id } = (await operator.servers.list()).find(({ url }) => model.urls.includes(url));
  await operator.servers.clear({ id });
  const build = await begin("ssb", { generator: model.id }, evaluator);
  await operator.servers.withdrawClearance({ id });
  expect((await build.finish()).progress).toMatchObject({ status: "failed", failureCode: "forbidden" });
  expect(sent()).toEqual([]);
  await operator.servers.clear({ id });
  await evaluator.taskBuilds.resume(build);
  expect((await build.finish()).hasTask).toBe(true);
  expect(server.requests.prompts.length).toBeGreaterThan(0);
});

test("no task is made of one label when the judge fails the other", async () => {
  const reply = (prompt) =>
    prompt.includes("read well") ? "They agree.\nVerdict: FAIL" : writeQuestion(prompt);
  const { finish } = await begin("ssb", { ...(await writer({ reply })).cast, size: 4 });
  const { progress, hasTask } = await finish();
  expect([progress.status, hasTask]).toEqual(["failed", false]);
  expect(progress.message).toContain("The judge failed it");
});

test("only approved drafts are ever asked, as corrected and with their keys spread", async () => {
  const { cast, request } = await writer();
  const { id, name, finish } = await begin("exam", cast);
  const { made, hasTask } = await finish();
  expect(hasTask).toBe(false);
  await expect(operator.evaluations.start({ ...request, tasks: [name] })).rejects.toThrow("no task");
  await expect(operator.taskBuilds.addApproved({ id })).rejects.toThrow("No approved draft");

  const { drafts } = await operator.taskBuilds.drafts({ id });
  expect(drafts).toHaveLength(made);
  for (const { passage, choices, answer } of drafts) expect(passage).toContain(choices[answer].toLowerCase());
  const decide = (number, state, corrected) => operator.taskBuilds.decide({ id, number, state, corrected });
  for (const number of [1, 2, 3])
    await decide(number, "approved", {
      stem: `Corrected ${number}?`,
      choices: ["right", "b", "c", "d"],
      answer: 0,
    });
  await decide(4, "rejected");
  expect(await operator.taskBuilds.addApproved({ id })).toEqual({ version: 1, added: 3 });
  await decide(5, "approved");
  await decide(6, "approved");
  await decide(6, "waiting");
  expect(await operator.taskBuilds.addApproved({ id })).toEqual({ version: 2, added: 1 });
  await expect(decide(1, "rejected")).rejects.toThrow("in the task already");

  const rows = await rowsOf(name);
  expect(rows.map(({ answer }) => answer).sort()).toEqual([0, 1, 2, 3]);
  expect(rows.map(({ choices, answer }) => choices[answer])).toEqual([
    ...["right", "right", "right"],
    drafts[4].choices[drafts[4].answer],
  ]);
  const { runs } = await evaluate({ ...request, tasks: [name] });
  const asked = (await samplesOf(runs[0])).map(({ prompt }) => JSON.stringify(prompt));
  const stems = ["Corrected 1?", "Corrected 2?", "Corrected 3?", drafts[4].stem];
  expect(asked).toEqual(stems.map((stem) => expect.stringContaining(stem)));
  expect((await operator.review.queue({ name })).drafts).toEqual({ build: name, waiting: made - 5 });

  const [owner, other] = [await addUser("evaluator"), apiAs(await addUser("evaluator"))];
  await operator.datasets.handOver({
    id: (await operator.tasks.get({ name })).datasetId,
    email: owner.email,
  });
  await expect(other.taskBuilds.drafts({ id })).rejects.toMatchObject({ code: "forbidden" });
  await expect(other.taskBuilds.decide({ id, number: 6, state: "approved" })).rejects.toMatchObject({
    code: "forbidden",
  });
});
