import { eq } from "drizzle-orm";
import { expect, onTestFinished, test, vi } from "vitest";
import { db } from "@/db/client";
import { datasetRows, datasets } from "@/db/schema/datasets";
import { files } from "@/db/schema/files";
import { jobBatches, jobs } from "@/db/schema/jobs";
import { startHubServer } from "@/e2e/servers/hub-server";
import { apiAs, attend, operator } from "@/e2e/support/evaluating";
import { jsonLines, sums } from "@/e2e/support/exam";
import { examCsv, exported, importFiles, newName, runImport, uploaded } from "@/e2e/support/importing";
import { addUser, withInstallation } from "@/e2e/support/installation";

withInstallation();

const evaluator = async () => apiAs(await addUser("evaluator"));
const EXACT =
  '{"z":2.0,"a":12345678901234567890,"text":"caf\\u00e9 \\u0000"}\n{"z":1e3,"a":null,"text":" "}\n';
const uploadsLeft = ({ fileIds }) => db().$count(files, eq(files.id, fileIds[0]));

test("rows come back byte for byte, close-hold and their uploader's, and the upload is gone", async () => {
  const api = await evaluator();
  const source = await uploaded(api, { "rows.jsonl": EXACT });
  const result = await runImport(api, { source });
  expect(result).toMatchObject({ closeHold: true, version: 1, rows: 2, task: null });
  expect(await exported(api, { id: result.id })).toBe(EXACT);
  expect(await uploadsLeft(source)).toBe(0);
  const [seen] = await (await evaluator()).datasets.list({ name: result.name });
  expect(seen.may).toEqual({ scores: false, questions: false, export: false, manage: false });
});

test("several files make several splits, and an export of them all names each row's split", async () => {
  const { id, splits } = await importFiles(operator, {
    "../../train.jsonl": '{"n":1}\n{}\n',
    "test.jsonl": '{"n":2,"split":"own"}\n',
  });
  expect(splits).toEqual([
    { name: "test", rows: 1 },
    { name: "train", rows: 2 },
  ]);
  expect(await exported(operator, { id })).toBe(
    '{"_split":"test","n":2,"split":"own"}\n{"_split":"train","n":1}\n{"_split":"train"}\n',
  );
  expect(await exported(operator, { id, split: "train" })).toBe('{"n":1}\n{}\n');
  await expect(exported(operator, { id, split: "dev" })).rejects.toThrow('only "test", "train"');
});

test("a name that exists takes a new version only from its owner, and only when asked", async () => {
  const [owner, other] = [await evaluator(), await evaluator()];
  const file = { "rows.jsonl": EXACT };
  const { id, name } = await importFiles(owner, file, { public: true });
  await expect(importFiles(owner, file, { name })).rejects.toThrow(/exists.*--append.*--replace/);
  for (const existing of [undefined, "append", "replace"]) {
    await expect(importFiles(other, file, { name, existing, public: true })).rejects.toMatchObject({
      code: "forbidden",
    });
  }
  await expect(importFiles(owner, file, { name, existing: "append" })).rejects.toThrow("is a public dataset");
  await expect(importFiles(owner, file, { existing: "append" })).rejects.toThrow("to append to");
  await importFiles(owner, { "new.jsonl": '{"n":1}\n' }, { name, existing: "replace", public: true });
  expect(await exported(other, { id })).toBe('{"n":1}\n');
  expect(await exported(other, { id, version: 1 })).toBe(EXACT);
});

test("of two imports that race for a name, the later cannot add to the earlier", async () => {
  const [first, second] = [await evaluator(), await evaluator()];
  const name = newName();
  const source = await uploaded(second, { "rows.jsonl": EXACT });
  const waiting = await second.imports.start({ name, source, existing: "replace" });
  await importFiles(first, { "rows.jsonl": EXACT }, { name });
  await attend(waiting.id);
  await expect(second.imports.result(waiting)).rejects.toThrow("belongs to someone else");
  expect(await first.datasets.list({ name })).toMatchObject([{ version: 1 }]);
});

test("only its uploader uses an upload or reads an import, and only the operator names a path", async () => {
  const [owner, other] = [await evaluator(), await evaluator()];
  const request = { name: newName(), source: await uploaded(owner, { "exam.csv": examCsv(3) }) };
  await expect(other.imports.start(request)).rejects.toMatchObject({ code: "not_found" });
  await expect(other.imports.startPreview(request)).rejects.toMatchObject({ code: "not_found" });
  const [preview, job] = [await owner.imports.startPreview(request), await owner.imports.start(request)];
  await attend(preview.id);
  await attend(job.id);
  await expect(other.imports.takePreview(preview)).rejects.toMatchObject({ code: "not_found" });
  await expect(other.imports.result(job)).rejects.toMatchObject({ code: "not_found" });
  const onHost = { name: newName(), source: { kind: "path", path: import.meta.filename } };
  await expect(owner.imports.start(onHost)).rejects.toMatchObject({ code: "forbidden" });
});

test("a file that fails part-way leaves no dataset, rows or upload", async () => {
  const before = await db().$count(datasetRows);
  const name = newName();
  const source = await uploaded(operator, { "rows.jsonl": `${'{"n":1}\n'.repeat(200_000)}{"n":\n` });
  await expect(runImport(operator, { name, source })).rejects.toThrow("line 200001");
  expect(await db().$count(datasets, eq(datasets.name, name))).toBe(0);
  expect(await db().$count(datasetRows)).toBe(before);
  expect(await uploadsLeft(source)).toBe(0);
});

test("an import that is cut off, or run again after it committed, stores its rows once", async () => {
  const { id, name } = await importFiles(operator, { "rows.jsonl": '{"n":0}\n' });
  const source = await uploaded(operator, { "rows.jsonl": '{"n":1}\n'.repeat(150_000) });
  const job = await operator.imports.start({ name, source, existing: "append" });
  await attend(job.id, AbortSignal.timeout(150));
  expect(await operator.datasets.get({ id })).toMatchObject({ version: 1 });
  await attend(job.id);
  await db().update(jobs).set({ status: "running" }).where(eq(jobs.id, job.id));
  await db().update(jobBatches).set({ finished: false }).where(eq(jobBatches.jobId, job.id));
  await attend(job.id);
  expect(await db().select().from(jobs).where(eq(jobs.id, job.id))).toMatchObject([{ status: "completed" }]);
  expect(await operator.datasets.get({ id })).toMatchObject({ version: 2, splits: [{ rows: 150_001 }] });
});

test("files supply a shipped task's data, one split at a time", async () => {
  const api = await evaluator();
  const name = "cais/mmlu:all";
  await importFiles(api, { "a.jsonl": jsonLines(sums(9)) }, { name, split: "test" });
  const more = { name, existing: "append", split: "dev" };
  const result = await importFiles(api, { "b.jsonl": jsonLines(sums(15, 3, 100)) }, more);
  expect(result).toMatchObject({
    task: "mmlu",
    splits: [
      { name: "dev", rows: 15 },
      { name: "test", rows: 9 },
    ],
  });
  const [preview] = await api.evaluations.preview({ models: [], tasks: ["mmlu"] });
  expect(preview.first.prompt).toMatch(/What is 100 plus.*What is 0 plus/s);
});

test("the Hub's data is public and pinned, unless it needed a token", async () => {
  const repository = { files: { "test.jsonl": EXACT } };
  const hub = await startHubServer({
    token: "hf_test",
    repositories: {
      "datasets/acme/open": repository,
      "datasets/acme/gated": { ...repository, access: "gated" },
      "datasets/acme/private": { ...repository, access: "private" },
    },
  });
  onTestFinished(hub.close);
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv("HF_ENDPOINT", hub.url).stubEnv("HF_TOKEN", "hf_test");
  const api = await evaluator();
  for (const [name, closeHold] of Object.entries({
    "acme/open": false,
    "acme/gated": true,
    "acme/private": true,
  })) {
    const { id } = await runImport(api, { name, source: { kind: "hub", name } });
    const origin = expect.stringMatching(`^${name}@[0-9a-f]{40}$`);
    expect(await api.datasets.get({ id })).toMatchObject({ closeHold, versions: [{ origin }] });
    expect(await exported(api, { id })).toBe(EXACT);
  }
});
