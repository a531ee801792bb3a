import { eq } from "drizzle-orm";
import { expect, test, vi } from "vitest";
import { db } from "@/db/client";
import { runs } from "@/db/schema/evaluations";
import { attend, evaluate, operator, samplesOf, servedModel } from "@/e2e/support/evaluating";
import { examCsv, importFiles, newName } from "@/e2e/support/importing";
import { withInstallation } from "@/e2e/support/installation";
import {
  applyStaged,
  decideOn,
  rankedQueue,
  repairAndRescore,
  reviewableTask,
} from "@/e2e/support/reviewing";

withInstallation();

const wrongKeyAt2 = (rows) => {
  rows[2].answer = 0;
};
const REWORDED = { texts: { question: "What is 1 plus 10?" } };
const storedRun = async ({ id }) => (await db().select().from(runs).where(eq(runs.id, id)))[0];

test("a fixed key is rescored with no server, as a new run that leaves the old one alone", async () => {
  const name = await reviewableTask({ spoil: wrongKeyAt2 });
  const { server, request } = await servedModel();
  const [old] = (await evaluate({ ...request, tasks: [name] })).runs;
  const [answersBefore, runBefore] = [await samplesOf(old), await storedRun(old)];
  await server.down();

  await decideOn(name, 2, { keys: [2] });
  const [
    {
      status,
      runs: [rescored],
    },
  ] = await repairAndRescore(name);
  expect([status, old.score.value, rescored.score.value]).toEqual(["completed", 39 / 40, 1]);
  expect(rescored.task.version).toBe(old.task.version + 1);
  expect(rescored.methodReason).toContain("40 of 40 replies were reused");
  expect([await samplesOf(old), await storedRun(old)]).toEqual([answersBefore, runBefore]);
  expect(await storedRun(rescored)).toMatchObject({
    timedAnswers: 40,
    askingSeconds: runBefore.askingSeconds,
  });
});

const ownExamples = (yaml) => yaml.replace("fewshot_split: dev", "fewshot_split: test");

test.each([
  ["fixed examples", (yaml) => yaml, {}],
  ["examples from the scored rows", ownExamples, {}],
  ["random examples", (yaml) => ownExamples(yaml).replace("first_n", "default"), {}],
  ["shuffled options", (yaml) => `${yaml}shuffle_options: 7\n`, {}],
  ["rotations", (yaml) => yaml, { rotate: true }],
  ["a sample", (yaml) => yaml, { limit: 12 }],
  ["chat", (yaml) => yaml, { method: "generate", chat: true }],
])(
  "with %s, a rescored run equals a fresh one, and only new prompts are asked",
  async (_, edit, settings) => {
    const name = await reviewableTask({ spoil: wrongKeyAt2, edit });
    // Its answer depends on every character of the prompt, so a reply reused wrongly would show.
    const { server, request } = await servedModel({ answer: undefined });
    const run = async () => (await evaluate({ ...request, ...settings, tasks: [name] })).runs[0];
    const promptsOf = async (ofRun) => (await samplesOf(ofRun)).map(({ prompt }) => JSON.stringify(prompt));
    const known = new Set(await promptsOf(await run()));

    await decideOn(name, 2, { keys: [2] });
    await decideOn(name, 7, { action: "retire" });
    await decideOn(name, 30, REWORDED);
    server.requests.count = 0;
    const [
      {
        runs: [rescored],
      },
    ] = await repairAndRescore(name);
    const asked = server.requests.count;
    const fresh = await run();
    expect(await samplesOf(rescored)).toEqual(await samplesOf(fresh));
    expect(rescored.summary).toEqual(fresh.summary);
    expect(asked).toBe((await promptsOf(fresh)).filter((prompt) => !known.has(prompt)).length);
    if (settings.limit) expect(asked).toBeLessThanOrEqual(2);
  },
);

test("a reworded question waits for its server, and is never asked of other weights", async () => {
  const name = await reviewableTask({ spoil: wrongKeyAt2 });
  const { server, request } = await servedModel();
  await evaluate({ ...request, tasks: [name] });
  await server.down();
  await decideOn(name, 0, { action: "retire" });
  await decideOn(name, 30, REWORDED);
  const [{ id }] = (await applyStaged(name)).evaluations;
  const attending = attend(id);
  const read = () => operator.evaluations.get({ id });
  await vi.waitFor(async () => expect((await read()).status).toBe("paused"), 15_000);
  expect(await read()).toMatchObject({ results: [], runs: [{ done: 38, total: 39, score: null }] });
  // Meanwhile the old answers still count in the queue, except that to the reworded question.
  expect((await rankedQueue(name)).items).toMatchObject([{ index: 1, votes: [0, 0, 1, 0] }]);

  server.changeIdentity();
  server.requests.count = 0;
  await server.up();
  await attending;
  expect(await read()).toMatchObject({ status: "incomplete", results: [], runs: [{ status: "stopped" }] });
  expect(server.requests.count).toBe(0);
});

test("a removed model's run is shown incomplete and holds up no other, and a later repair starts from what is complete", async () => {
  const name = await reviewableTask();
  const [gone, kept] = [await servedModel(), await servedModel()];
  await evaluate({ models: [gone.model.id, kept.model.id], tasks: [name] });
  await operator.models.remove({ id: gone.model.id });
  const statuses = ([{ runs }]) =>
    [gone, kept].map(({ model }) => runs.find((run) => run.model.id === model.id).status);
  await decideOn(name, 30, REWORDED);
  expect(statuses(await repairAndRescore(name))).toEqual(["stopped", "completed"]);
  await decideOn(name, 30, { action: "retire" });
  expect(statuses(await repairAndRescore(name))).toEqual(["completed", "completed"]);
});

test("each way of running the task is rescored apart", async () => {
  const name = await reviewableTask();
  const { request } = await servedModel();
  for (const shots of [0, 5, 5]) await evaluate({ ...request, tasks: [name], shots });
  await decideOn(name, 0, { action: "retire" });
  const rescored = (await repairAndRescore(name)).flatMap((evaluation) => evaluation.runs);
  expect(rescored.map(({ shots, total }) => [shots, total]).sort()).toEqual([
    [0, 39],
    [5, 39],
  ]);
});

test("a reworded close-hold question is not sent to a server that is not cleared", async () => {
  const name = newName();
  await importFiles(operator, { "exam.csv": examCsv(6) }, { name });
  const { server, request } = await servedModel();
  await evaluate({ ...request, tasks: [name] });
  await decideOn(name, 3, REWORDED);
  server.requests.count = 0;
  const problem = expect.stringMatching(/^1 must be asked again. Close-hold/);
  expect(await repairAndRescore(name)).toMatchObject([
    { status: "incomplete", runs: [{ done: 5, problem }] },
  ]);
  expect(server.requests.count).toBe(0);
});

test("a judge's verdict is not reused once the reference answer has changed", async () => {
  const name = await reviewableTask({
    spoil: (rows) => rows.map((row) => Object.assign(row, { reference: "a number" })),
    edit: (yaml) =>
      yaml
        .replace(/fewshot_split.*num_fewshot: 5\n/s, "")
        .replace(/doc_to_choice.*\n.*\n/, "doc_to_target: reference\n") +
      "output_type: generate_until\nmetric_list: [{metric: judge}]\n",
  });
  const { request } = await servedModel();
  const judge = await servedModel({
    reply: (prompt) =>
      `${/"([^"]+): correct"/.exec(prompt)?.[1]}: ${prompt.includes("a colour") ? "incorrect" : "correct"}`,
  });
  await evaluate({ ...request, tasks: [name], judge: judge.model.id });
  await decideOn(name, 3, { texts: { reference: "a colour" } });
  judge.server.requests.count = 0;
  expect(await repairAndRescore(name)).toMatchObject([{ runs: [{ score: { value: 39 / 40 } }] }]);
  expect(judge.server.requests.count).toBe(1);
});
