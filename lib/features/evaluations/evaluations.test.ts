import { describe, expect, onTestFinished, test } from "vitest";
import { db } from "@/db/client";
import { promptPrefixes, questions } from "@/db/schema/tasks";
import { startHubServer } from "@/e2e/servers/hub-server";
import { evaluate, operator, samplesOf, servedModel } from "@/e2e/support/evaluating";
import { jsonLines, solveSum, sums, writeExam } from "@/e2e/support/exam";
import { withInstallation } from "@/e2e/support/installation";

withInstallation();

const examTask = (options) => [{ file: writeExam(options).file }];

describe("an evaluation", () => {
  test.each(["vllm", "sglang", "llama.cpp", "ollama", "tgi"])(
    "asks %s once for each question",
    async (dialect) => {
      const wrongOnSeven = (prompt) => (/What is 7 plus 10\?[^?]*$/.test(prompt) ? "A" : solveSum(prompt));
      const { server, request } = await servedModel({ dialect, answer: wrongOnSeven, record: true });
      const { status, results } = await evaluate({ ...request, tasks: examTask() });
      expect(status).toBe("completed");
      expect(results[0]).toMatchObject({
        task: "exam",
        metric: "acc",
        value: 29 / 30,
        n: 30,
        method: "top5",
        verdicts: [],
      });
      expect(server.requests.prompts.filter((prompt) => prompt.includes("plus 10"))).toHaveLength(30);
    },
  );

  test("covers many models and tasks, and stores prompts once for all of them", async () => {
    const [one, two] = [await servedModel(), await servedModel({ answer: () => "A" })];
    const before = [await db().$count(questions), await db().$count(promptPrefixes)];
    const { results } = await evaluate({
      models: [one.model.id, two.model.id],
      clearedUrls: [...one.model.urls, ...two.model.urls],
      tasks: [
        ...examTask({ name: "first", rows: sums(12) }),
        ...examTask({ name: "second", rows: sums(20, 2) }),
      ],
    });
    expect(results.map(({ model, task, value }) => [model, task, value])).toEqual([
      [one.model.name, "first", 1],
      [one.model.name, "second", 1],
      [two.model.name, "first", 0.25],
      [two.model.name, "second", 0.25],
    ]);
    expect([await db().$count(questions), await db().$count(promptPrefixes)]).toEqual([
      before[0] + 32,
      before[1] + 5,
    ]);
  });

  test("always asks the model again, and keeps the task's version until its data changes", async () => {
    const { server, request } = await servedModel({ record: true });
    const versionOf = async (rows) =>
      (await evaluate({ ...request, tasks: examTask({ name: "again", rows }) })).runs[0].task.version;
    expect([await versionOf(sums(6)), await versionOf(sums(6)), await versionOf(sums(9))]).toEqual([1, 1, 2]);
    expect(server.requests.prompts.filter((prompt) => prompt.includes("plus 10"))).toHaveLength(21);
  });

  test("keeps equal rows apart, and any text exactly", async () => {
    const [row] = sums(1, 1);
    const odd = { ...row, question: 'NUL \0, "quotes", \\, {a,b} and 😀. What is 0 plus 10?' };
    const { server, request } = await servedModel({
      record: true,
      topTokens: () => [
        { token: "\0", logprob: -1 },
        { token: " a", logprob: -2 },
      ],
    });
    const { runs } = await evaluate({
      ...request,
      tasks: examTask({ rows: [row, row, odd] }),
      method: "top5",
    });
    const samples = await samplesOf(runs[0]);
    expect(samples.map(({ index, state }) => [index, state])).toEqual([
      [0, "correct"],
      [1, "correct"],
      [2, "correct"],
    ]);
    expect(samples[2].prompt).toContain(odd.question);
    expect(samples[2].top[0].token).toBe("\0");
    expect(server.requests.prompts).toContain(samples[2].prompt);
  });

  test("with a limit asks the same sample each time, spread over the subjects", async () => {
    const { request } = await servedModel();
    const tasks = examTask({ rows: sums(400, 8) });
    const sample = async (limit) => samplesOf((await evaluate({ ...request, tasks, limit })).runs[0]);
    const [small, again, large] = [await sample(16), await sample(16), await sample(40)];
    const indexes = (samples) => samples.map(({ index }) => index);
    expect(indexes(again)).toEqual(indexes(small));
    expect(indexes(large)).toEqual(expect.arrayContaining(indexes(small)));
    expect(indexes(small).map((index) => Math.floor(index / 50))).toEqual([
      0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 6, 7, 7,
    ]);
    expect(indexes(small).some((index) => index % 50 > 1)).toBe(true);
  });

  test("keeps to a chosen concurrency", async () => {
    const { server, request } = await servedModel({ latencyMs: 10 });
    server.requests.peak = 0;
    await evaluate({ ...request, tasks: examTask({ rows: sums(60, 6) }), concurrency: 3 });
    expect(server.requests.peak).toBe(3);
  });

  test("fetches a shipped task's data from the Hub on first use only", async () => {
    const files = {
      "all/test-00000.jsonl": jsonLines(sums(12)),
      "all/dev-00000.jsonl": jsonLines(sums(15, 3, 500)),
    };
    const data_files = ["test", "dev"].map((split) => ({ split, path: `all/${split}-*` }));
    const cardData = { configs: [{ config_name: "all", data_files }] };
    const hub = await startHubServer({ repositories: { "datasets/cais/mmlu": { files, cardData } } });
    onTestFinished(hub.close);
    process.env.HF_ENDPOINT = hub.url;
    const { model } = await servedModel();
    const run = async () => (await evaluate({ models: [model.id], tasks: ["mmlu"] })).results[0];
    expect(await run()).toMatchObject({ task: "mmlu", value: 1, n: 12, shots: 5 });
    const requests = hub.requests.length;
    expect(await run()).toMatchObject({ value: 1, n: 12 });
    expect(hub.requests).toHaveLength(requests);
  });
});

test("a private dataset on the Hub is close-hold, and an uncleared server gets none of it", async () => {
  const repository = { files: { "test.jsonl": jsonLines(sums(6)) }, access: "private" };
  const hub = await startHubServer({
    repositories: { "datasets/school/finals": repository },
    token: "secret",
  });
  onTestFinished(hub.close);
  Object.assign(process.env, { HF_ENDPOINT: hub.url, HF_TOKEN: "secret" });
  const { server, model } = await servedModel({ record: true });
  const edit = (yaml) => yaml.replace(/dataset_path.*\n.*\n/, "dataset_path: school/finals\n");
  const { status, progress } = await evaluate({ models: [model.id], tasks: examTask({ edit }), shots: 0 });
  expect([status, progress.message]).toEqual(["failed", expect.stringContaining("cleared")]);
  expect(server.requests.prompts.join()).not.toContain("plus 10");
});

describe("bad input", () => {
  test("a YAML error is refused with its line", async () => {
    const { request } = await servedModel();
    const tasks = examTask({ edit: (yaml) => yaml.replace("num_fewshot: 5", "num_fewshot: 5: 6") });
    await expect(operator.evaluations.start({ ...request, tasks })).rejects.toThrow(/line 9/);
  });

  test("a misspelt column fails the evaluation by name, before any question is sent", async () => {
    const { server, request } = await servedModel({ record: true });
    const tasks = examTask({ edit: (yaml) => yaml.replace("question.strip", "qestion.strip") });
    const { status, progress } = await evaluate({ ...request, tasks });
    expect(status).toBe("failed");
    expect(progress).toMatchObject({
      failureCode: "invalid",
      message: expect.stringMatching(/qestion.*question/s),
    });
    expect(server.requests.prompts.join()).not.toContain("plus 10");
  });

  test("the top-five rule is refused for a server without logprobs, and for labels of several tokens", async () => {
    const blind = await servedModel({ logprobs: false });
    const refused = await evaluate({ ...blind.request, tasks: examTask(), method: "top5" });
    expect(refused.progress.message).toMatch(/logprobs|probabilities/);
    const { request } = await servedModel();
    const edit = (yaml) => yaml.replace('["A", "B", "C", "D"]', '["10", "11", "12", "13"]');
    const { progress } = await evaluate({ ...request, tasks: examTask({ edit }), method: "top5" });
    expect(progress.message).toMatch(/one token/);
  });
});

describe("the audit", () => {
  test("filters by state, subject and text, and pages both ways", async () => {
    const { request } = await servedModel({ answer: () => "A" });
    const [{ id }] = (await evaluate({ ...request, tasks: examTask() })).runs;
    const indexes = async (filter) =>
      (await operator.answers.list({ id, ...filter })).answers.map(({ index }) => index);
    expect(await indexes({ state: "correct", subject: "subject_01" })).toEqual([12, 16]);
    expect(await indexes({ text: "WHAT IS 21 " })).toEqual([21]);
    expect(await indexes({ text: "%" })).toEqual([]);

    const first = await operator.answers.list({ id, limit: 12 });
    const second = await operator.answers.list({ id, limit: 12, after: first.next });
    expect([first.previous, second.answers[0].index]).toEqual([null, 12]);
    expect(await operator.answers.list({ id, limit: 12, before: second.previous })).toEqual(first);
    expect(first.answers[0].top.map(({ valid }) => valid)).toEqual([true, true, true, true, false]);
  });
});
