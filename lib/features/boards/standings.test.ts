import { expect, test } from "vitest";
import { newModel, newTask } from "@/e2e/support/boards";
import { operator } from "@/e2e/support/evaluating";
import { withInstallation } from "@/e2e/support/installation";

withInstallation();

async function boardOf(tasks, models) {
  const { id } = await operator.boards.create({
    name: "Trial",
    tasks: tasks.map(({ name }) => name),
    modelIds: models.map(({ id }) => id),
  });
  return async (view = {}) => {
    const board = await operator.boards.get({ id, ...view });
    const row = (model) => board.rows.find((row) => row.model.id === model.id);
    const cell = (model, task = tasks[0]) => row(model).cells.find((cell) => cell.task === task.name);
    return { ...board, row, cell };
  };
}

test("a cell holds the latest completed run, not the best, and says when a newer one is incomplete", async () => {
  const [task, model] = [newTask(), await newModel(9)];
  await model.run(task);
  model.skill.right = 6;
  const [latest] = (await model.run(task)).runs;
  const read = await boardOf([task], [model]);
  const { low, high } = latest.score;
  expect((await read()).cell(model)).toMatchObject({
    value: 0.6,
    low,
    high,
    runId: latest.id,
    newerIncomplete: false,
  });

  model.skill.right = 10;
  model.server.fail({ with: 400, when: (prompt) => /\d{3}3 plus 10\?[^?]*$/.test(prompt) });
  expect((await model.run(task)).status).toBe("incomplete");
  expect((await read()).cell(model)).toMatchObject({ value: 0.6, runId: latest.id, newerIncomplete: true });
});

test("an incomplete run is shown without a score, and is not ranked", async () => {
  const [task, weak, broken] = [newTask(), await newModel(5), await newModel(10)];
  broken.server.fail({ with: 400, when: (prompt) => /\d{3}3 plus 10\?[^?]*$/.test(prompt) });
  await weak.run(task);
  const [run] = (await broken.run(task)).runs;
  const board = await (await boardOf([task], [weak, broken]))();
  expect(board.cell(broken)).toEqual({ task: task.name, state: "incomplete", runId: run.id });
  expect(board.rows).toMatchObject([
    { model: { id: weak.id }, rank: 1 },
    { rank: null, average: null },
  ]);
});

test.each([{ limit: 20 }, { shots: 2 }, { chat: true }, { method: "generate" }, { rotate: true }])(
  "a run with %o is in another column, to which the user can switch",
  async (settings) => {
    const [task, first, second, odd] = [newTask(), await newModel(5), await newModel(7), await newModel(10)];
    await first.run(task);
    await second.run(task);
    await odd.run(task, settings);
    const read = await boardOf([task], [first, second, odd]);

    const usual = await read();
    expect(usual.tasks[0].columns.map(({ models }) => models)).toEqual([2, 1]);
    expect(usual.row(odd)).toMatchObject({ rank: null, cells: [{ state: "elsewhere" }] });

    const switched = await read({ column: usual.cell(odd).column });
    expect(switched.row(odd)).toMatchObject({ rank: 1, average: { value: 1 } });
    expect(switched.cell(second)).toMatchObject({ state: "elsewhere", column: usual.tasks[0].column.key });
  },
);

test("among columns that as many models have, the largest is the default, and then the newest", async () => {
  const [task, model] = [newTask(), await newModel(5)];
  for (const settings of [
    { limit: 30, shots: 1 },
    { limit: 30, shots: 2 },
    { limit: 10, shots: 3 },
  ])
    await model.run(task, settings);
  const read = await boardOf([task], [model]);
  expect((await read()).tasks[0].columns.map(({ shots }) => shots)).toEqual([2, 1, 3]);

  await model.run(task);
  await model.run(task, { limit: 500 });
  const { columns } = (await read()).tasks[0];
  expect(columns.filter(({ sampled }) => !sampled)).toMatchObject([{ questions: 40 }]);
});

test("the average weighs shown percentages equally, and a model lacking one gets none", async () => {
  const [large, small] = [newTask(), newTask()];
  const brier = newTask((yaml) => `${yaml}metric_list:\n  - metric: brier_score\n`);
  const [whole, partial] = [await newModel(5), await newModel(10)];
  await whole.run(large);
  await whole.run(brier);
  whole.skill.right = 10;
  await whole.run(small, { limit: 4 });
  await partial.run(large);
  const read = await boardOf([large, small, brier], [whole, partial]);

  const all = await read();
  expect(all.cell(whole, brier).state).toBe("scored");
  expect(all.row(whole)).toMatchObject({ rank: 1, average: { value: 0.75 } });
  expect(all.row(partial)).toMatchObject({ rank: null, average: null });
  expect(all.cell(partial, small).state).toBe("missing");

  const fewer = await read({ hide: [small.name] });
  expect(fewer.rows.map(({ rank, average }) => [rank, average.value])).toEqual([
    [1, 1],
    [2, 0.5],
  ]);
});

test("equal averages share a rank", async () => {
  const task = newTask();
  const models = [await newModel(8), await newModel(3), await newModel(8)];
  for (const model of models) await model.run(task);
  const { rows } = await (await boardOf([task], models))();
  expect(rows.map(({ rank }) => rank)).toEqual([1, 1, 3]);
});
