import { eq } from "drizzle-orm";
import { expect, test } from "vitest";
import { db } from "@/db/client";
import { auditLog } from "@/db/schema/audit-log";
import { newModel, newTask, setDataset } from "@/e2e/support/boards";
import { apiAs, evaluate, operator } from "@/e2e/support/evaluating";
import { sums, writeExam } from "@/e2e/support/exam";
import { addUser, withInstallation } from "@/e2e/support/installation";

withInstallation();

const compare = (first, second, api = operator) =>
  api.comparisons.compare({ first: `${first}`, second: `${second}` });
const inArea = (area) => newTask((yaml) => `${yaml}  - area: ${area}\n`);

test("an evaluation, a run's number and a model's name all lead to the same paired difference", async () => {
  const [task, weak, strong] = [newTask(), await newModel(5), await newModel(8)];
  const [before, after] = [await weak.run(task), await strong.run(task)];
  const compared = await compare(before.id, after.id);
  expect(compared).toMatchObject({
    regression: false,
    results: [
      {
        task: task.name,
        difference: 0.3,
        gained: 12,
        lost: 0,
        p: expect.closeTo(2 ** -11, 12),
        change: "better",
      },
    ],
  });
  expect(compared.results[0].subjects).toMatchObject(
    [0, 1].map(() => ({ n: 20, gained: 6, change: "unclear" })),
  );
  expect(await compare(before.runs[0].id, strong.name.toUpperCase())).toEqual(compared);
  expect(await compare(strong.id, weak.id)).toMatchObject({
    regression: true,
    results: [{ difference: -0.3 }],
  });
  expect(await compare(before.id, before.id)).toMatchObject({ results: [{ p: 1, change: "unclear" }] });
  expect(after.runs[0].speed).toBeGreaterThan(1);
});

test("a fine-tune's domain gain stands against its general forgetting", async () => {
  const [domain, general, extra] = [inArea("Domain"), inArea("general"), newTask()];
  const [parent, tuned] = [await newModel(6), await newModel(10)];
  for (const task of [domain, general, extra]) await parent.run(task);
  await tuned.run(domain);
  tuned.skill.right = 3;
  await tuned.run(general);
  const { headline, averages, notCompared, regression } = await compare(parent.name, tuned.name);
  expect(headline).toMatch(/better on domain tasks \(\+40\.0 points.*worse on general tasks \(−30\.0 points/);
  expect(averages.map(({ area, change }) => `${area} ${change}`)).toEqual([
    "overall unclear",
    "domain better",
    "general worse",
  ]);
  expect([regression, notCompared]).toMatchObject([true, [{ task: extra.name, inFirst: true }]]);
});

test("runs that are not like for like get a reason and no number", async () => {
  const [task, model] = [newTask(), await newModel(5)];
  const { id } = await model.run(task);
  const refusal = async (other) => (await compare(id, other.id).catch((error) => error)).message;
  expect(await refusal(await model.run(task, { limit: 20, method: "generate" }))).toContain(
    "method (top5 against generate) and number of questions (40 against 20)",
  );
  expect(await refusal(await model.run(writeExam({ name: task.name })))).toContain(
    "task version (1 against 2)",
  );
  expect(await refusal(await model.run(newTask()))).toContain("Only the first has a run of it.");
  model.server.fail({ with: 400, when: (prompt) => /\d{3}3 plus 10\?[^?]*$/.test(prompt) });
  expect(await refusal(await model.run(task))).toContain("is incomplete");
  expect(await refusal({ id: "nobody" })).toContain("no runs of");
});

test("an evaluation of several models needs one named", async () => {
  const [task, a, b] = [newTask(), await newModel(5), await newModel(6)];
  const { id } = await evaluate({
    models: [a.id, b.id],
    tasks: [{ file: task.file }],
    clearedUrls: [...a.urls, ...b.urls],
  });
  await expect(compare(id, id)).rejects.toThrow(`${id}:${a.name}`);
  expect((await compare(`${id}:${a.name}`, `${id}:${b.id}`)).results[0].gained).toBe(4);
});

test("a passage that the prompt shows makes its questions one unit", async () => {
  const rows = sums(40).map((row, place) => ({ ...row, context: `Passage ${place % 10}.` }));
  const edit = (yaml) =>
    yaml.replace('"{{question', '"{{context}} {{question').replace("num_fewshot: 5", "num_fewshot: 0");
  const [task, weak, strong] = [
    writeExam({ name: "reading", rows, edit }),
    await newModel(5),
    await newModel(8),
  ];
  const [before, after] = [await weak.run(task), await strong.run(task)];
  expect(before.runs[0].summary.passages).toBe(10);
  expect((await compare(before.id, after.id)).results).toMatchObject([
    { gained: 12, test: "clustered", change: "unclear" },
  ]);
});

test("a trainer compares their model with its parent alone, and close-hold questions stay shut", async () => {
  const [task, parent, tuned, other] = [newTask(), await newModel(8), await newModel(5), await newModel(9)];
  const [first, second] = [(await parent.run(task)).runs[0].id, (await tuned.run(task)).runs[0].id];
  await other.run(task);
  const trainer = await addUser("trainer");
  const api = apiAs(trainer);
  await setDataset(task, { closeHold: false });
  await expect(compare(first, second, api)).rejects.toMatchObject({ code: "not_found" });
  await operator.models.update({ id: tuned.id, parentId: parent.id, ownerId: trainer.id });
  expect((await compare(first, second, api)).results).toMatchObject([
    { lost: 12, first: { identities: [] } },
  ]);
  await expect(compare(other.id, second, api)).rejects.toMatchObject({ code: "not_found" });

  const lost = (more) => api.comparisons.questions({ first, second, change: "lost", limit: 8, ...more });
  const page = await lost();
  const pairs = [...page.pairs, ...(await lost({ after: page.next })).pairs];
  expect(new Set(pairs.map((pair) => pair.first.index)).size).toBe(12);
  for (const pair of pairs)
    expect(pair).toMatchObject({
      first: { state: "correct" },
      second: { state: "wrong", text: pair.first.text },
    });
  expect((await lost({ subject: "subject_01" })).pairs).toHaveLength(6);
  expect((await lost({ change: "gained" })).pairs).toEqual([]);
  expect(await db().$count(auditLog, eq(auditLog.actorId, trainer.id))).toBeGreaterThanOrEqual(4);

  await setDataset(task, { closeHold: true });
  await expect(lost()).rejects.toMatchObject({ code: "not_found" });
  await expect(compare(first, second, api)).rejects.toMatchObject({ code: "not_found" });
});
