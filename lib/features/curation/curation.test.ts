import { beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { startEmbeddingServer } from "@/e2e/servers/embedding-server";
import { apiAs, attend, evaluate, operator, servedModel } from "@/e2e/support/evaluating";
import { jsonLines } from "@/e2e/support/exam";
import { importFiles, newName } from "@/e2e/support/importing";
import { addUser, withInstallation } from "@/e2e/support/installation";
import { solveTopical, topicalExam } from "@/e2e/support/topical-exam";
import { sum } from "@/lib/core/collections";

withInstallation();

const MARKER = "Zebra ";
let owner;
let api;
beforeAll(async () => {
  owner = await addUser("evaluator");
  api = apiAs(owner);
});

async function registered({ cleared = true } = {}) {
  const server = await startEmbeddingServer({ apiKey: "key-1234" });
  onTestFinished(server.close);
  const { id } = await operator.servers.add({ url: server.url, apiKey: "key-1234" });
  if (cleared) await operator.servers.clear({ id });
  const records = () => server.texts.filter((text) => text.includes(MARKER));
  return Object.assign(server, { id, records });
}

const imported = (rows, request) => importFiles(api, { "rows.jsonl": jsonLines(rows) }, request);
const exam = (count) => topicalExam(count, MARKER);

function start(source, server, settings, as = api) {
  const embeddings = { serverId: server.id, model: "words" };
  const usual = { name: newName(), text: ["question"], size: 30, maxTopics: 4 };
  return as.curation.start({ dataset: source.name, embeddings, ...usual, ...settings });
}

async function curate(source, server, settings = {}, as = api) {
  const { id } = await start(source, server, settings, as);
  await attend(id);
  return as.curation.get({ id });
}

const exported = async ({ report }, split) =>
  (await new Response(await api.datasets.export({ id: report.datasetId, split })).text())
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
const selectedOf = ({ report }) => report.topics.map(({ selected }) => sum(selected));

test("a bank becomes a smaller bank with topics and a task, and is embedded only once", async () => {
  const rows = exam(600);
  const extra = (question) => ({ ...rows[0], question: MARKER + question });
  const flawed = [rows[5], extra("fever __________"), extra("caf\u00e9 soup"), extra("\u00e9")];
  const [source, server] = [await imported([...rows, ...flawed], { as: "rows" }), await registered()];
  const bank = await imported(rows);
  const filtered = await curate(source, server);
  expect(filtered.report).toMatchObject({
    read: 604,
    removed: { empty: 0, blanks: 1, nonAscii: 2, duplicates: 1 },
  });
  await curate(source, server, { seed: 7, filters: { blanks: false }, size: 601, seedTopics: [["fever"]] });
  expect(server.records()).toHaveLength(604);

  const first = await curate(bank, server);
  expect(selectedOf(first)).toEqual([18, 9, 3]);
  expect(first.report.topics.map(({ name }) => name).join(" ")).toMatch(
    /^0(_[a-z]+){4} 1(_[a-z]+){4} 2(_[a-z]+){4}$/,
  );
  expect(first.report.topics[1].words).toContain("helicopter");
  expect(first.report.topics[1].examples).toHaveLength(3);
  const curated = await exported(first);
  expect(new Set(curated.map(({ topic, field }) => `${topic[0]} ${field}`))).toEqual(
    new Set(["0 medicine", "1 aviation", "2 cooking"]),
  );
  for (const { topic: _, ...row } of curated) expect(rows).toContainEqual(row);
  expect(await exported(await curate(bank, server))).toEqual(curated);
  expect(await exported(await curate(bank, server, { seed: 2 }))).not.toEqual(curated);

  const level = await curate(bank, server, { selection: "round-robin", balanceLabels: true });
  expect(selectedOf(level)).toEqual([10, 10, 10]);
  expect(level.report.distance).toBeCloseTo(0.6 - 1 / 3);
  expect((await exported(level)).filter(({ answer }) => answer === 1)).toHaveLength(15);

  const { model } = await servedModel({ answer: solveTopical });
  for (const { id } of await operator.servers.list()) await operator.servers.clear({ id });
  const { results } = await evaluate({ models: [model.id], tasks: [first.report.task] }, api);
  expect(results[0]).toMatchObject({ value: 1, n: 30 });
  await expect(api.curation.delete(first)).rejects.toThrow("Results depend on");
  await api.curation.delete(level);
  await expect(api.tasks.get({ name: level.name })).rejects.toMatchObject({ code: "not_found" });
  await api.datasets.delete(source);
  expect(await exported(filtered)).toHaveLength(30);
});

test("a task's examples come along, and a column named topic is never overwritten", async () => {
  const rows = exam(60).map(({ question, field }) => ({ question, topic: field, label: 0 }));
  const source = await importFiles(api, {
    "test.jsonl": jsonLines(rows),
    "dev.jsonl": jsonLines(rows.slice(0, 2)),
    "train.jsonl": jsonLines(rows),
  });
  const server = await registered();
  const bare = await curate(source, server, { text: ["QUESTION"] });
  expect(bare.report).toMatchObject({ task: null, notes: ['Only the split "test" was curated.'] });
  expect(Object.keys((await exported(bare))[0])).toEqual(["question", "source_topic", "label", "topic"]);

  const lines = [
    `task: ${newName()}`,
    `dataset_path: ${source.name}`,
    "test_split: test",
    "fewshot_split: dev",
    "num_fewshot: 2",
  ];
  lines.push(
    "output_type: multiple_choice",
    "doc_to_text: 'On {{topic}}: {{question}}'",
    "doc_to_choice: [a, b]",
    "doc_to_target: label",
  );
  await api.tasks.create({ source: lines.join("\n") });
  const tasked = await curate(source, server);
  expect((await exported(tasked, "test"))[0]).toMatchObject({
    topic: expect.stringMatching(/^[a-z]+$/),
    curated_topic: expect.stringMatching(/^\d_/),
  });
  expect(await exported(tasked, "dev")).toEqual(rows.slice(0, 2));
  expect(JSON.stringify(await api.tasks.preview({ name: tasked.report.task }))).toContain(
    `On medicine: ${rows[1].question}`,
  );
});

test("what cannot be done is refused with its cause, before anything is embedded", async () => {
  const rows = [...exam(120).map(({ question }) => ({ question, none: null })), { question: "", none: "" }];
  const [source, server] = [await imported(rows), await registered()];
  const refusals = [
    [{ size: 122 }, "has only 121 records, fewer than the 122 asked for"],
    [{ text: ["body"] }, 'no column named "body". It has "question" and "none"'],
    [{ split: "dev" }, 'no split named "dev"'],
    [{ name: source.name }, "already named"],
    [{ balanceLabels: true }, "Name the column of labels"],
  ];
  for (const [settings, message] of refusals)
    await expect(start(source, server, settings)).rejects.toThrow(message);
  const failures = [
    [{ size: 121 }, "The filters leave 120 of 121 records, fewer than the 121 asked for. No text: 1."],
    [{ text: ["none"] }, "leave 0 of 121"],
    [{ label: "question", balanceLabels: true }, "too many to balance"],
  ];
  for (const [settings, message] of failures)
    expect((await curate(source, server, settings)).progress).toMatchObject({
      failureCode: "invalid",
      message: expect.stringContaining(message),
    });
  expect(server.records()).toEqual([]);
  expect(
    selectedOf(await curate(await imported(rows.slice(-4)), server, { size: 3, maxTopics: 20 })),
  ).toEqual([3]);
});

test("a job waits for its server and, after a restart, embeds only what is missing", async () => {
  const [source, server] = [await imported(exam(1100)), await registered()];
  server.refuse = () => (server.records().length >= 512 ? 502 : 0);
  const { id } = await start(source, server);
  const stop = new AbortController();
  const attending = attend(id, stop.signal);
  await vi.waitFor(
    async () => expect((await api.curation.get({ id })).progress.status).toBe("paused"),
    40_000,
  );
  stop.abort();
  await attending;
  server.refuse = () => 0;
  await attend(id);
  expect(selectedOf(await api.curation.get({ id })).slice(-3)).toEqual([18, 9, 3]);
  expect(server.records()).toHaveLength(1100);
});

test("vectors of two sets of weights are never mixed", async () => {
  const [source, server] = [await imported(exam(100)), await registered()];
  const earlier = await curate(source, server);
  server.weights = 1;
  const seeded = { seedTopics: [["fever"]] };
  expect((await curate(source, server, seeded)).progress.message).toContain("other weights");
  expect((await curate(source, server, seeded)).progress.status).toBe("completed");
  expect(server.records()).toHaveLength(200);
  expect(await api.curation.get(earlier)).toEqual(earlier);
});

test("close-hold records reach only cleared servers, and all that is made of them is close-hold", async () => {
  const [source, server] = [await imported(exam(100)), await registered({ cleared: false })];
  await expect(start(source, server)).rejects.toThrow("has cleared");
  await operator.servers.clear(server);
  const { id } = await start(source, server);
  await operator.servers.withdrawClearance(server);
  await attend(id);
  expect([(await api.curation.get({ id })).progress.failureCode, server.records()]).toEqual([
    "forbidden",
    [],
  ]);
  await operator.servers.clear(server);
  server.refuse = ([text]) => (text.includes(MARKER) ? 402 : 0);
  expect((await curate(source, server)).progress.message).toMatch(/HTTP 402\)\.$/);
  server.refuse = () => 0;

  const made = await curate(source, server);
  const curated = { id: made.report.datasetId };
  expect((await api.datasets.exposure(source)).servers).toMatchObject([
    { server: server.url, models: ["words"] },
  ]);
  expect(await api.datasets.get(curated)).toMatchObject({ closeHold: true, owner: owner.name });
  await expect(api.datasets.mark({ ...curated, closeHold: false })).rejects.toThrow(
    "curated from the close-hold",
  );

  const colleague = await addUser("evaluator");
  const other = apiAs(colleague);
  expect(await other.curation.list()).toEqual([]);
  for (const operation of ["get", "watch", "delete"])
    await expect(other.curation[operation](made)).rejects.toMatchObject({ code: "not_found" });
  await api.datasets.setRight({ id: source.id, email: colleague.email, right: "questions", granted: true });
  expect((await other.curation.get(made)).report.topics).toEqual(made.report.topics);
  await expect(start(source, server, {}, other)).rejects.toThrow("Only the owner");
  await expect(other.curation.delete(made)).rejects.toThrow("Only the owner");
});

test("marking a source close-hold marks what others curated from it", async () => {
  const [source, server] = [
    await imported(exam(100), { public: true }),
    await registered({ cleared: false }),
  ];
  const copier = await addUser("evaluator");
  const other = apiAs(copier);
  const child = await curate(source, server, {}, other);
  const grant = { email: copier.email, right: "questions", granted: true };
  await other.datasets.setRight({ id: child.report.datasetId, ...grant });
  const grandchild = await curate(child, server, { size: 10 }, other);
  expect(await other.datasets.get({ id: grandchild.report.datasetId })).toMatchObject({ closeHold: false });
  await api.datasets.mark({ id: source.id, closeHold: true });
  for (const made of [child, grandchild]) {
    await expect(other.datasets.rows({ id: made.report.datasetId })).rejects.toMatchObject({
      code: "forbidden",
    });
    await expect(other.curation.get(made)).rejects.toMatchObject({ code: "not_found" });
    const copy = await api.datasets.get({ id: made.report.datasetId });
    expect(copy).toMatchObject({ owner: owner.name, task: made.name });
  }
  await api.datasets.handOver({ id: source.id, email: copier.email });
  const handed = await other.datasets.get({ id: grandchild.report.datasetId });
  expect(handed).toMatchObject({ may: { manage: true }, task: grandchild.name });
});

test("only its starter cancels a curation, which frees its name", async () => {
  const [source, server] = [await imported(exam(100), { public: true }), await registered()];
  const name = newName();
  const started = await start(source, server, { name });
  await expect(apiAs(await addUser("evaluator")).curation.cancel(started)).rejects.toThrow("Only the owner");
  expect(await api.curation.cancel(started)).toEqual({ cancelled: true });
  expect(await api.curation.get(started)).toMatchObject({ progress: { status: "cancelled" }, report: null });
  expect(await api.curation.cancel(await curate(source, server, { name }))).toEqual({ cancelled: false });
});

test("a bank whose task was deleted is curated with five examples, as its import had it", async () => {
  const source = await imported(exam(100));
  await imported(exam(8), { name: source.name, existing: "append", split: "dev" });
  await api.tasks.delete({ name: source.name });
  const { report } = await curate(source, await registered());
  expect((await api.tasks.source({ name: report.task })).source).toContain("num_fewshot: 5");
});

test("no deletion cuts a curated dataset off from its source's marking", async () => {
  const [source, server] = [await imported(exam(100), { public: true }), await registered()];
  const child = await curate(source, server);
  const grandchild = await curate(child, server, { size: 10 });
  await imported(exam(101), { name: source.name, public: true, existing: "replace" });
  const deleteFirstVersion = () => api.datasets.deleteVersion({ id: source.id, version: 1 });
  await expect(deleteFirstVersion()).rejects.toThrow(`"${child.name}" was curated from this`);
  await expect(api.curation.delete(child)).rejects.toThrow(`"${grandchild.name}" was curated from this`);
  for (const made of [grandchild, child]) await api.curation.delete(made);
  await expect(deleteFirstVersion()).resolves.toMatchObject({ version: 1 });
});
