import { expect, test } from "vitest";
import { newModel, newTask, setDataset } from "@/e2e/support/boards";
import { apiAs, attend, operator } from "@/e2e/support/evaluating";
import { writeExam } from "@/e2e/support/exam";
import { addUser, withInstallation } from "@/e2e/support/installation";
import { averagesOf } from "./averages";

withInstallation();

const boardOf = (tasks, models, more) =>
  operator.boards.create({
    name: "Trial",
    tasks: tasks.map(({ name }) => name),
    modelIds: models.map(({ id }) => id),
    ...more,
  });

test.each([
  [69.2, 74.55, [69.93, 78.21, 85.63, 65.65, 73.33, 61.33, 50.29]],
  [62.69, 67.66, [60.84, 66.24, 75.12, 62.38, 73.71, 52.02, 48.54]],
  [66.02, 64.49, [70.28, 76.57, 57.91, 43.81, 73.9, 68.1, 71.6]],
  [63.06, 67.67, [72.9, 75.11, 59.45, 67.54, 63.36, 66.64, 36.4]],
  [58.5, 60.7, [62.59, 67.6, 52.2, 47.32, 73.81, 57.29, 48.68]],
])("a row of the TRACLM paper's Table 3 averages %f", (printed, onDomain, scores) => {
  const tasks = scores.map((_, at) => ({ averaged: true, area: at < 5 ? "domain" : "general" }));
  const { average, domain, general } = averagesOf(
    tasks,
    scores.map((value) => ({ value, low: value, high: value })),
  );
  expect([average.value, domain.value, general.value]).toEqual(
    [printed, onDomain, (scores[5] + scores[6]) / 2].map((value) => expect.closeTo(value, 2)),
  );
});

test("a gap that could be luck is a tie, and the board says so with its warnings", async () => {
  const task = newTask();
  const models = [await newModel(9), await newModel(8), await newModel(2)];
  const [best, close, poor] = models;
  for (const model of models) await model.run(task);
  await operator.models.update({ id: close.id, billions: 7, licence: "Apache-2.0" });
  const references = [{ name: "Pass mark", task: task.name, value: 0.7 }];
  const { id } = await boardOf([task], models, { references });

  const board = await operator.boards.get({ id });
  expect(board.rows.map(({ rank, tied }) => [rank, tied])).toEqual([
    [1, true],
    [1, true],
    [3, false],
  ]);
  expect(board.headline).toEqual({
    text: `${best.name} scores highest, with 90.0% on ${task.name}, but ${close.name} is tied with it: the gap could be luck. ${best.name} is above Pass mark (70.0%).`,
    warnings: [expect.stringContaining(`At baseline: ${poor.name} on ${task.name}.`)],
  });
  expect(board.references.map(({ average }) => average)).toEqual([0.7, 0.25, 0.25]);
  expect(board.heatMap.subjects[0]).toMatchObject({
    n: 20,
    scores: [{ value: 0.9 }, { value: 0.8 }, { value: 0.2 }],
  });
  expect((await operator.boards.get({ id, maxSize: 8 })).rows).toMatchObject([
    { rank: 1, facts: { billions: 7, licence: "Apache-2.0", speed: expect.any(Number) } },
  ]);

  close.skill.right = 5;
  await close.run(task);
  expect((await operator.boards.get({ id })).headline.text).toContain("no other model is tied with it");
  await expect(boardOf([task], models, { references: [...references, ...references] })).rejects.toThrow(
    "two scores",
  );
});

test("a leader's export is marked, is safe in a spreadsheet, and holds only what the board shares", async () => {
  const [open, held, model] = [newTask(), newTask(), await newModel(7)];
  for (const task of [open, held]) await model.run(task);
  await setDataset(open, { closeHold: false });
  await setDataset(held, { closeHold: true, ownerId: null });
  const [maker, leader] = [apiAs(await addUser("evaluator")), apiAs(await addUser("leader"))];
  const { id } = await maker.boards.create({
    ...{ name: "Trial", tasks: [open.name, held.name], modelIds: [model.id], roles: ["leader"] },
    references: [open, held].map((task) => ({ name: `=${task.name}`, task: task.name, value: 0.5 })),
  });
  await setDataset(held, { ownerId: (await addUser("evaluator")).id });
  await operator.settings.saveMarkings({ ...(await operator.settings.get()).markings, banner: "CUI" });
  const read = async (format) => new Response(await leader.boards.export({ board: id, format })).text();

  const [csv, json] = [await read("csv"), await read("json")];
  expect(csv).toContain(`${model.name},base,1,${open.name},acc,scored,0.7,`);
  expect(csv).toContain(`'=${open.name},people,`);
  expect(
    csv
      .trim()
      .split("\r\n")
      .slice(1)
      .filter((line) => !line.endsWith(",CUI")),
  ).toEqual([]);
  expect(JSON.parse(json)).toMatchObject({ classification: "CUI", rows: [{ cells: [{ runId: null }] }] });
  expect(csv + json).not.toContain(held.name);
  await expect(leader.boards.export({})).rejects.toMatchObject({ code: "forbidden" });
});

test("what is missing is run once, in its column's set-up", async () => {
  const [task, unlisted, done, late] = [newTask(), newTask(), await newModel(9), await newModel(4)];
  await operator.tasks.addFile({ file: task.file });
  await done.run(task, { tasks: [task.name], limit: 20, shots: 2 });
  await done.run(unlisted);
  await operator.servers.clear({ id: late.replicas[0].serverId });
  const { id } = await boardOf([task, unlisted], [done, late]);

  const { evaluations, problems } = await operator.boards.runMissing({ board: id });
  expect(problems).toEqual([expect.stringContaining(`no task named "${unlisted.name}"`)]);
  const view = { board: id, hide: unlisted.name };
  expect(await operator.boards.runMissing(view)).toEqual({
    evaluations: [],
    problems: [expect.stringContaining("already")],
  });
  await attend(evaluations[0]);
  expect((await operator.boards.get({ id, ...view })).rows.map(({ rank }) => rank)).toEqual([1, 2]);
});

test("a removed model's missing run is named, and not started", async () => {
  const [task, done, removed] = [newTask(), await newModel(9), await newModel(4)];
  await operator.tasks.addFile({ file: task.file });
  await done.run(task, { tasks: [task.name] });
  await removed.run(newTask());
  const { id } = await boardOf([task], [done, removed]);
  await operator.models.remove({ id: removed.id });
  expect(await operator.boards.runMissing({ board: id })).toEqual({
    evaluations: [],
    problems: [`${removed.name} has been removed, so it cannot be run on ${task.name}.`],
  });
});

test("a column of an older version is not filled with runs of the newer one", async () => {
  const [task, done, late] = [newTask(), await newModel(9), await newModel(4)];
  await operator.tasks.addFile({ file: task.file });
  await done.run(task, { tasks: [task.name] });
  const { id } = await boardOf([task], [done, late]);
  await operator.tasks.addFile({ file: writeExam({ name: task.name }).file, replace: true });
  expect(await operator.boards.runMissing({ board: id })).toEqual({
    evaluations: [],
    problems: [expect.stringContaining("changed since version 1")],
  });
});
