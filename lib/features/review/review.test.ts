import { eq } from "drizzle-orm";
import { expect, onTestFinished, test, vi } from "vitest";
import { db } from "@/db/client";
import { auditLog } from "@/db/schema/audit-log";
import { startHubServer } from "@/e2e/servers/hub-server";
import { apiAs, evaluate, operator, samplesOf, servedModel } from "@/e2e/support/evaluating";
import { jsonLines, PAPER_TASK, sums } from "@/e2e/support/exam";
import { examCsv, exported, importFiles, newName } from "@/e2e/support/importing";
import { addUser, withInstallation } from "@/e2e/support/installation";
import {
  applyStaged,
  decideOn,
  rankedQueue,
  repairAndRescore,
  reviewableTask,
} from "@/e2e/support/reviewing";

withInstallation();

const places = ({ items }) => items.map(({ index }) => index);
const MARKER = "Zebracorn ";

async function ownBank(count = 6) {
  const user = await addUser("evaluator");
  const [api, name] = [apiAs(user), newName()];
  await importFiles(api, { "exam.csv": examCsv(count, { marker: MARKER }) }, { name });
  return { user, api, name, id: (await api.review.queue({ name })).dataset.id };
}

test("the text alone ranks a task without runs, and votes on shuffled options join in later", async () => {
  const name = await reviewableTask({
    spoil(rows) {
      rows[2].answer = 0;
      rows[9].choices[0] = rows[9].choices[1];
    },
    edit: (yaml) => `${yaml}shuffle_options: 7\n`,
  });
  expect((await operator.review.queue({ name })).ranking).toBeNull();
  expect(await rankedQueue(name)).toMatchObject({
    ranking: { questions: 40, models: 0 },
    items: [{ index: 9 }],
  });

  const answer = (prompt) => {
    const [, left] = [...prompt.matchAll(/What is (\d+) plus/g)].at(-1) ?? [];
    return [...prompt.matchAll(/^(\w)\. (\d+)$/gm)].findLast((line) => +line[2] === +left + 10)?.[1] ?? "A";
  };
  await evaluate({ ...(await servedModel({ answer })).request, tasks: [name] });
  expect((await operator.review.queue({ name })).ranking.current).toBe(false);
  const queue = await rankedQueue(name, { kind: "consensus" });
  expect(queue).toMatchObject({
    counts: { suspect: 2, consensus: 1 },
    items: [{ index: 2, votes: [0, 0, 1, 0] }],
  });
  expect(await operator.review.rank({ name })).toEqual({ jobId: null });
});

test("a question found fine stays out of the queue across versions, until that is undone", async () => {
  const name = await reviewableTask({ spoil: (rows) => rows.push(rows[5]) });
  const [{ rowId }] = (await rankedQueue(name)).items;
  await decideOn(name, 40, { action: "fine" });
  await expect(applyStaged(name)).rejects.toThrow("No changes are staged.");
  await decideOn(name, 0, { action: "retire" });
  await applyStaged(name);
  expect(await rankedQueue(name)).toMatchObject({ items: [], counts: { suspect: 0, fine: 1 } });
  await operator.review.undo({ name, rowId });
  expect((await rankedQueue(name)).items).toMatchObject([{ rowId, index: 39 }]);
});

test("staged changes make one version, and the audit log has who and why but no text", async () => {
  const { user, api, name, id } = await ownBank();
  const before = await exported(api, { id });
  await decideOn(name, 1, { action: "retire", why: "duplicate" }, api);
  const { rowId } = await decideOn(name, 3, { keys: [0], why: "wrong-key" }, api);
  await decideOn(name, 3, { texts: { question: `${MARKER}anew` }, why: "wrong-key" }, api);
  expect(await exported(api, { id })).toBe(before);

  expect(await applyStaged(name, api)).toEqual({ version: 2, changed: 1, retired: 1, evaluations: [] });
  const parse = (text) =>
    text
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
  const rows = parse(before);
  Object.assign(rows[3], { answer: 0, question: `${MARKER}anew` });
  expect(parse(await exported(api, { id }))).toEqual(rows.toSpliced(1, 1));
  expect(await exported(api, { id, version: 1 })).toBe(before);
  expect((await api.review.queue({ name, index: 2 })).items).toMatchObject([{ rowId, decision: null }]);

  const records = await db().select().from(auditLog).where(eq(auditLog.objectId, id));
  expect(records.find(({ action }) => action === "dataset.repair")).toMatchObject({
    actor: user.email,
    details: { changes: [{ why: "duplicate" }, { rowId, why: "wrong-key", reviewer: user.email }] },
  });
  expect(
    records.some(({ action, details }) => action === "dataset.view" && details.through === "review"),
  ).toBe(true);
  expect(JSON.stringify(records)).not.toContain(MARKER);
});

test("reading needs the questions right, and deciding needs ownership", async () => {
  const { api, name, id } = await ownBank();
  const { rowId } = await decideOn(name, 0, { action: "retire" }, api);
  const colleague = await addUser("evaluator");
  const other = apiAs(colleague);
  const forbidden = (call) => expect(call).rejects.toMatchObject({ code: "forbidden" });
  const grant = (right) => api.datasets.setRight({ id, right, email: colleague.email, granted: true });
  await grant("scores");
  await forbidden(other.review.queue({ name }));
  await forbidden(other.review.rank({ name }));
  await grant("questions");
  expect(await rankedQueue(name, { view: "staged" }, other)).toMatchObject({
    mayChange: false,
    items: [{ rowId }],
  });
  await forbidden(decideOn(name, 1, { action: "fine" }, other));
  await forbidden(other.review.undo({ name, rowId }));
  await forbidden(applyStaged(name, other));
});

test("a change is never applied to a row other than the one that the reviewer saw", async () => {
  const { api, name } = await ownBank();
  const { rowId } = await decideOn(name, 1, { keys: [0] }, api);
  await importFiles(api, { "exam.csv": examCsv(6, { first: 50 }) }, { name, existing: "replace" });
  await expect(api.review.apply({ name, version: 1 })).rejects.toThrow(/newer version/);
  await expect(api.review.decide({ name, rowId, version: 1, action: "fine" })).rejects.toThrow(
    /newer version/,
  );
  await expect(applyStaged(name, api)).rejects.toThrow(/outdated/);
  expect((await api.review.queue({ name, view: "staged" })).items).toMatchObject([
    { decision: { outdated: true } },
  ]);
});

test("the last question cannot be retired, and a reviewed bank can still be deleted", async () => {
  const { api, name, id } = await ownBank(2);
  await rankedQueue(name, {}, api);
  for (const index of [0, 1]) await decideOn(name, index, { action: "retire" }, api);
  await expect(applyStaged(name, api)).rejects.toThrow(/every question/);
  expect(await api.datasets.delete({ id })).toEqual({ id });
});

test("a shipped task uses its repaired data, and the audit's link follows a question that moved", async () => {
  const name = "doctrine-sample";
  const { request } = await servedModel();
  const [old] = (await evaluate({ ...request, tasks: [name] })).runs;
  for (const left of [39, 38]) {
    await decideOn(name, 0, { action: "retire" });
    expect(await repairAndRescore(name)).toMatchObject([{ runs: [{ total: left, status: "completed" }] }]);
  }
  expect((await evaluate({ ...request, tasks: [name] })).runs[0].total).toBe(38);
  expect(places(await operator.review.queue({ name, run: old.id, index: 5 }))).toEqual([3]);
  expect(places(await operator.review.queue({ name, run: old.id, index: 0 }))).toEqual([]);
});

test("repaired Hub data survives the download of a further split", async () => {
  const files = { "test.jsonl": jsonLines(sums(8, 1)), "dev.jsonl": jsonLines(sums(5, 1, 100)) };
  const hub = await startHubServer({ repositories: { "datasets/acme/sums": { files } } });
  vi.stubEnv("HF_ENDPOINT", hub.url);
  onTestFinished(hub.close);
  const source = (name) =>
    PAPER_TASK.replace("mmlu", name).replace(/dataset_path.*\n.*\n/, "dataset_path: acme/sums\n");
  await operator.tasks.create({ source: source("bare").replace(/fewshot_split.*num_fewshot: 5\n/s, "") });
  await operator.tasks.create({ source: source("primed") });
  await expect(operator.review.queue({ name: "bare" })).rejects.toThrow(/not here yet/);
  const { request } = await servedModel();
  await evaluate({ ...request, tasks: ["bare"] });
  await decideOn("bare", 0, { keys: [3] });
  await applyStaged("bare");
  for (const name of ["bare", "primed", "bare"]) {
    const [run] = (await evaluate({ ...request, tasks: [name] })).runs;
    expect((await samplesOf(run)).map(({ state }) => state)).toEqual(["wrong", ...Array(7).fill("correct")]);
  }
});
