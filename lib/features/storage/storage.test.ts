import fs from "node:fs";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { connection } from "@/db/client";
import { contentOf, open, storedRelease } from "@/e2e/releases/stored";
import { startEmbeddingServer } from "@/e2e/servers/embedding-server";
import { addCorpus } from "@/e2e/support/corpus";
import { apiAs, attend, operator } from "@/e2e/support/evaluating";
import { jsonLines } from "@/e2e/support/exam";
import { examCsv, importFiles } from "@/e2e/support/importing";
import { addUser } from "@/e2e/support/installation";
import { manual } from "@/e2e/support/manual";
import { topicalExam } from "@/e2e/support/topical-exam";

async function filled() {
  const release = await storedRelease("0.1.0");
  await open(release.place);
  const user = (await operator.accounts.listUsers()).find(({ email }) => email === release.email);
  const maker = apiAs({ ...user, kind: "user", via: "session", address: null });
  const folder = path.join(release.place.MILBENCH_HOME, "models/hub/owner/name");
  fs.mkdirSync(folder, { recursive: true });
  fs.writeFileSync(path.join(folder, "model.gguf"), Buffer.alloc(70_000));
  return { ...release, maker, folder };
}

const as = async (role) => apiAs(await addUser(role));
const itemsOf = async (api, kind) => (await api.storage.read({ kind })).items;
const named = async (api) =>
  [...new Set((await itemsOf(api)).filter((item) => item.name ?? item.id).map(({ kind }) => kind))].sort();

test("each viewer is told every size, and only the names that they may see", async () => {
  const { maker } = await filled();
  const { items, totals } = await maker.storage.read({});
  expect(items[0]).toMatchObject({ kind: "model", name: "owner/name", bytes: 70_000 });
  expect(items.filter(({ name, bytes }) => !name || !bytes)).toEqual([]);
  expect(await named(maker)).toHaveLength(8);
  expect(await named(await as("admin"))).toEqual(["model"]);
  expect(await named(await as("trainer"))).toEqual(["corpus", "synthesis", "training-set"]);
  expect(await named(await as("evaluator"))).toEqual(["dataset", "evaluation", "model"]);
  expect((await itemsOf(await as("admin"))).map(({ bytes }) => bytes)).toEqual(
    items.map(({ bytes }) => bytes),
  );

  await connection().pool`create table later_feature as select generate_series(1, 300000)`;
  const grown = (await maker.storage.read({})).totals;
  expect(grown).toContainEqual({ kind: "Table later_feature", bytes: expect.any(Number) });
  expect(grown).toHaveLength(totals.length + 1);
});

test("curations, embeddings, task builds and training jobs are itemised, each byte once", async () => {
  const { maker } = await filled();
  const server = await startEmbeddingServer();
  onTestFinished(server.close);
  const { id: serverId } = await operator.servers.add({ url: server.url });
  await operator.servers.clear({ id: serverId });
  await importFiles(maker, { "rows.jsonl": jsonLines(topicalExam(200)) }, { name: "source" });
  const curation = { dataset: "source", name: "curated", text: ["question"], size: 100, maxTopics: 4 };
  await attend((await maker.curation.start({ ...curation, embeddings: { serverId, model: "words" } })).id);
  const corpus = await addCorpus([manual(60)]);
  const build = { corpus: corpus.id, name: "built", forms: ["mr"], size: 12, documents: "all" };
  const [built] = await maker.taskBuilds.start(build);
  await attend(built.id);
  const cluster = await maker.clusters.add({ name: "hpc", access: "none", workFolder: "/scratch" });
  const [set] = await maker.trainingSets.list();
  const stages = [{ kind: "chat", data: { type: "set", id: set.id } }];
  const recipe = { base: { type: "path", path: "/models/base" }, stages };
  const { id } = await maker.training.start({ name: "tuned", clusterId: cluster.id, recipe });

  const sizeOf = async (kind) => (await itemsOf(maker, kind))[0].bytes;
  const bare = await sizeOf("training-job");
  const { pool } = connection();
  await pool`insert into training_logs select ${id}, n, repeat('x', 996) from generate_series(1, 100) as n`;
  await pool`insert into training_points select ${id}, 0, 'loss', n, 1 from generate_series(1, 100) as n`;
  expect((await sizeOf("training-job")) - bare).toBeCloseTo(100 * (1000 + 64), -2);
  const [{ vectors }] = await pool`select sum(pg_column_size(vectors))::int as vectors from embedding_blocks`;
  expect((await sizeOf("embeddings")) - vectors).toBe(2 * 200 + 4);
  const datasets = new Map((await itemsOf(maker, "dataset")).map(({ name, bytes }) => [name, bytes]));
  expect([datasets.has("curated"), datasets.has(built.name)]).toEqual([false, false]);
  expect((await sizeOf("curation")) / datasets.get("source")).toBeCloseTo(0.6, 0.5);
  expect(await sizeOf("task-build")).toBeGreaterThan(12 * 200);

  const namesFor = (api) =>
    Promise.all(
      ["curation", "embeddings", "task-build", "training-job"].map(
        async (kind) => (await itemsOf(api, kind))[0].name,
      ),
    );
  expect(await namesFor(maker)).toEqual(["curated", "source, version 1, by words", built.name, "tuned"]);
  expect(await namesFor(await as("evaluator"))).toEqual([null, null, built.name, null]);
  expect(await namesFor(await as("trainer"))).toEqual([null, null, null, "tuned"]);
});

test("others cannot delete a user's things, nor anyone what is still needed", async () => {
  const { maker, unfinished } = await filled();
  const [evaluator, trainer] = [await as("evaluator"), await as("trainer")];
  const evaluation = (await maker.evaluations.list()).evaluations.at(-1);
  const [{ id: open }] = await maker.datasets.list({ name: "open-exam" });
  const [{ id: held }] = await maker.datasets.list({ name: "held-exam" });
  const [upload] = await itemsOf(maker, "upload");
  for (const [code, call] of [
    ["forbidden", () => evaluator.evaluations.delete(evaluation)],
    ["forbidden", () => evaluator.evaluations.deleteRun(evaluation.runs.find(({ task }) => !task.closeHold))],
    ["not_found", () => trainer.evaluations.delete(evaluation)],
    ["not_found", () => trainer.datasets.deleteTrainingData({ id: open })],
    ["not_found", () => maker.datasets.deleteTrainingData({ id: held })],
    ["not_found", () => evaluator.storage.deleteUpload(upload)],
    ["forbidden", () => evaluator.datasets.deleteVersion({ id: open, version: 1 })],
    ["conflict", () => maker.evaluations.delete({ id: unfinished })],
    ["conflict", () => maker.datasets.deleteVersion({ id: open, version: 1 })],
    ["conflict", () => maker.datasets.deleteVersion({ id: open, version: 2 })],
    ["conflict", () => maker.datasets.delete({ id: held })],
  ])
    await expect(call(), String(call)).rejects.toMatchObject({ code });
});

test("everything that a user made can be deleted, and leaves no row or file behind", async () => {
  const { place, maker, unfinished, folder } = await filled();
  await maker.evaluations.cancel({ id: unfinished });
  const { evaluations } = await maker.evaluations.list();
  await maker.evaluations.deleteRun(evaluations.at(-1).runs[0]);
  expect((await maker.evaluations.get(evaluations.at(-1))).runs).toHaveLength(3);
  for (const evaluation of evaluations) await maker.evaluations.delete(evaluation);
  expect((await contentOf(place.DATABASE_URL)).tables.questions).toEqual([]);

  await attend((await maker.synthesis.startTrial({ corpus: "rules", generator: "first" })).id);
  await maker.tasks.delete({ name: "copied-exam" });
  for (const board of await maker.boards.list()) await maker.boards.remove(board);
  for (const set of await maker.promptSets.list()) await maker.promptSets.remove(set);
  for (const token of await maker.accounts.listTokens()) await maker.accounts.revokeToken(token);
  const byName = (item) =>
    (["instructions", "preferences"].includes(item.name)
      ? maker.datasets.deleteTrainingData
      : maker.datasets.delete)(item);
  for (const [kind, remove] of [
    ["training-set", maker.trainingSets.delete],
    ["synthesis", maker.synthesis.remove],
    ["corpus", maker.corpora.remove],
    ["chat", maker.chat.remove],
    ["dataset", byName],
    ["upload", maker.storage.deleteUpload],
    ["model", maker.storage.deleteModelFiles],
  ])
    for (const item of await itemsOf(maker, kind)) await remove(item);

  const { tables } = await contentOf(place.DATABASE_URL);
  const ofTheSite = /^(__drizzle|audit_log|job|model|one_time_links|server|sessions|settings|users|votes)/;
  expect(Object.keys(tables).filter((name) => tables[name].length > 0 && !ofTheSite.test(name))).toEqual([]);
  expect(fs.existsSync(folder)).toBe(false);
});

test("the room of a deleted version and an abandoned upload goes back to the disk", async () => {
  const { maker } = await filled();
  await importFiles(maker, { "exam.csv": examCsv(10_000) }, { name: "large" });
  await importFiles(maker, { "exam.csv": examCsv(3) }, { name: "large", existing: "replace" });
  const [{ id }] = await maker.datasets.list({ name: "large" });
  const size = async () =>
    (await maker.storage.read({})).totals.find(({ kind }) => /^Datasets/.test(kind)).bytes;
  const before = await size();
  await maker.datasets.deleteVersion({ id, version: 1 });
  await connection().pool`update files set created_at = now() - interval '8 days'`;
  // Deleted rows stay while any older transaction is open on the server, which other tests share.
  const [{ now }] = await connection().pool`select pg_current_xact_id()::text as now`;
  const older = () => connection().pool`select where pg_snapshot_xmin(pg_current_snapshot()) <= ${now}::xid8`;
  await expect.poll(older, { timeout: 50_000 }).toHaveLength(0);
  await attend((await maker.storage.reclaim()).id);
  expect(await size()).toBeLessThan(before / 4);
  expect((await maker.datasets.get({ id })).versions).toMatchObject([{ number: 2 }]);
  expect([...(await connection().pool`select name from files`)]).toEqual([{ name: "rules.txt" }]);
});
