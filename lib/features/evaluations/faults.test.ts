import { expect, test, vi } from "vitest";
import { attend, evaluate, operator, samplesOf, servedModel } from "@/e2e/support/evaluating";
import { sums, writeExam } from "@/e2e/support/exam";
import { withInstallation } from "@/e2e/support/installation";

withInstallation();

const examTask = (options) => [{ file: writeExam(options).file }];
const asks = (number) => (prompt) => prompt.includes(`What is ${number} plus`);
const read = (id) => operator.evaluations.get({ id });
const until = (id, check) => vi.waitFor(async () => check(await read(id)), { timeout: 30_000, interval: 30 });

async function midway(options = {}) {
  const served = await servedModel({ latencyMs: 10, ...options });
  const { id } = await operator.evaluations.start({
    ...served.request,
    tasks: examTask({ rows: sums(240) }),
    concurrency: 2,
  });
  const attending = attend(id);
  await until(id, ({ runs }) => expect(runs[0]?.done).toBeGreaterThan(10));
  return { ...served, id, attending };
}

test.each([500, "malformed", "cut"])(
  "a question that always fails (%s) is an error, until it is retried",
  async (fault) => {
    const { server, request } = await servedModel();
    server.fail({ with: fault, when: asks(4) });
    const { id, status, runs, results } = await evaluate({ ...request, tasks: examTask() });
    expect([status, runs[0].status, runs[0].unanswered]).toEqual(["incomplete", "incomplete", 1]);
    expect(results[0]).toMatchObject({ value: 1, n: 29, verdicts: [{ kind: "incomplete" }] });
    const failed = (await samplesOf(runs[0]))[4];
    expect(failed.state).toBe("error");
    expect(failed.problem).not.toContain("What is");

    server.heal();
    server.requests.count = 0;
    await operator.evaluations.retryErrors({ id });
    await attend(id);
    expect(await read(id)).toMatchObject({
      status: "completed",
      progress: { done: 30 },
      results: [{ value: 1, n: 30 }],
    });
    expect(server.requests.count).toBe(1);
  },
);

test("a long prompt loses examples one by one, and one that cannot fit is too_long, never wrong", async () => {
  const rows = sums(6, 1);
  rows[1].question = `${"word ".repeat(150)}${rows[1].question}`;
  rows[2].question = `${"word ".repeat(600)}${rows[2].question}`;
  const { request } = await servedModel({ contextLength: 500 });
  const { status, runs } = await evaluate({ ...request, tasks: examTask({ rows }) });
  const samples = await samplesOf(runs[0]);
  expect(samples.map(({ state }) => state)).toEqual([
    "correct",
    "correct",
    "too_long",
    "correct",
    "correct",
    "correct",
  ]);
  expect(samples[0].shots).toBe(5);
  expect(samples[1].shots).toBeLessThan(5);
  expect(samples[1].prompt.match(/Answer:/g)).toHaveLength(samples[1].shots + 1);
  expect([status, runs[0].shortened]).toEqual(["incomplete", 1]);
});

test.each([
  ["goes away", (server) => server.down(), (server) => server.up()],
  [
    "fails every request",
    (server) => server.fail({ with: 500, when: () => true }),
    (server) => server.heal(),
  ],
])("a server that %s pauses the run, which goes on when it is back", async (_, breakIt, mendIt) => {
  const { server, id, attending } = await midway();
  await breakIt(server);
  await until(id, ({ status }) => expect(status).toBe("paused"));
  await mendIt(server);
  await attending;
  expect(await read(id)).toMatchObject({ status: "completed", results: [{ value: 1, n: 240 }] });
});

test("a run stops when its server comes back with other weights", async () => {
  const { server, id, attending } = await midway();
  await server.down();
  await until(id, ({ status }) => expect(status).toBe("paused"));
  server.changeIdentity();
  server.requests.count = 0;
  await server.up();
  await attending;
  expect(await read(id)).toMatchObject({ status: "incomplete", results: [], runs: [{ status: "stopped" }] });
  expect(server.requests.count).toBe(0);
});

test("a run whose weights changed between two answers can never be completed", async () => {
  const { server, id, attending } = await midway();
  server.changeIdentity();
  await attending;
  await operator.evaluations.resume({ id });
  await attend(id);
  expect(await read(id)).toMatchObject({ status: "incomplete", results: [], runs: [{ status: "stopped" }] });
});

test("cancelling keeps the answers, and resuming asks only the rest", async () => {
  const { server, id, attending } = await midway({ latencyMs: 20 });
  await operator.evaluations.cancel({ id });
  await attending;
  const { status, runs } = await read(id);
  expect(status).toBe("cancelled");
  expect(runs[0].done).toBeLessThan(240);
  server.requests.count = 0;
  await operator.evaluations.resume({ id });
  await attend(id);
  expect(await read(id)).toMatchObject({ status: "completed", results: [{ value: 1, n: 240 }] });
  expect(server.requests.count).toBe(240 - runs[0].done);
});

test("a busy server's refusals slow the run down and cost no answer", async () => {
  const { request } = await servedModel({ capacity: 4, latencyMs: 5 });
  const { results } = await evaluate({ ...request, tasks: examTask({ rows: sums(300, 30) }) });
  expect(results[0]).toMatchObject({ value: 1, n: 300, verdicts: [] });
});

test("a server that fails while the evaluation is planned pauses it, and does not change its method", async () => {
  const { server, request } = await servedModel();
  const { id } = await operator.evaluations.start({ ...request, tasks: examTask() });
  server.fail({ with: 500 });
  const attending = attend(id);
  await until(id, ({ status }) => expect(status).toBe("paused"));
  server.heal();
  await attending;
  expect(await read(id)).toMatchObject({
    status: "completed",
    results: [{ method: "top5", value: 1, n: 30 }],
  });
});

test("a server that fails requests at random costs no answer, even to a question that fails seven times", async () => {
  const { server, request } = await servedModel();
  server.fail({ with: 500, when: asks(0), times: 1 });
  server.fail({ with: 500, when: asks(4), times: 7 });
  const { results } = await evaluate({ ...request, tasks: examTask() });
  expect(results[0]).toMatchObject({ value: 1, n: 30, verdicts: [] });
});
