import { setTimeout as sleep } from "node:timers/promises";
import { sql } from "drizzle-orm";
import { expect, onTestFinished, test, vi } from "vitest";
import { db } from "@/db/client";
import { log } from "@/lib/platform/log";
import { startEmbeddingServer } from "./servers/embedding-server";
import { apiAs, attend, evaluate, operator, servedModel } from "./support/evaluating";
import { jsonLines, solveSum, sums } from "./support/exam";
import { examCsv, importFiles, newName, previewOf, uploaded } from "./support/importing";
import { addUser, withInstallation } from "./support/installation";

withInstallation();

const MARKER = "Zebra-Quartz";
const RIGHTS = ["scores", "questions", "export"];

async function person(role = "evaluator") {
  const user = await addUser(role);
  return { ...user, api: apiAs(user) };
}

async function serverOf(options = {}, { cleared = true } = {}) {
  const { server, model } = await servedModel({ record: true, ...options });
  const { id } = (await operator.servers.list()).find(({ url }) => model.urls.includes(url));
  if (cleared) await operator.servers.clear({ id });
  const received = () => server.requests.prompts.filter((prompt) => prompt.includes(MARKER)).length;
  return { ...server, id, modelId: model.id, received };
}

async function newBank({ rows = 8, ...request } = {}) {
  const owner = await person();
  const bank = await importFiles(owner.api, { "exam.csv": examCsv(rows, { marker: `${MARKER} ` }) }, request);
  const setRight = ({ email }, right, granted = true) =>
    owner.api.datasets.setRight({ id: bank.id, email, right, granted });
  return { id: bank.id, name: bank.name, owner, setRight };
}

async function evaluatedBank() {
  const [bank, server] = [await newBank(), await serverOf()];
  const evaluation = await evaluate({ models: [server.modelId], tasks: [bank.name] }, bank.owner.api);
  expect(evaluation.results[0].value).toBe(1);
  const guesser = await serverOf({ answer: () => "A" });
  const [other] = (await evaluate({ models: [guesser.modelId], tasks: [bank.name] }, bank.owner.api)).runs;
  return { ...bank, server, evaluation: evaluation.id, run: evaluation.runs[0].id, otherRun: other.id };
}

const taskOn = (dataset, name = newName(), scoring = "metric_list: [{metric: exact_match}]") =>
  `task: ${name}\ndataset_path: ${dataset}\ntest_split: test\noutput_type: generate_until\n` +
  `doc_to_text: question\ndoc_to_target: "{{choices[answer]}}"\n${scoring}\n`;

const textOf = async (download) => new Response(await download).text();
const quotes = (output) => JSON.stringify(output).includes(MARKER);

const curations = new Map();

async function curationOf({ name, owner }) {
  if (curations.has(name)) return curations.get(name);
  const server = await startEmbeddingServer();
  const { id: serverId } = await operator.servers.add({ url: server.url });
  await operator.servers.clear({ id: serverId });
  const request = { dataset: name, name: newName(), text: ["question"], size: 2 };
  const started = await owner.api.curation.start({ ...request, embeddings: { serverId, model: "words" } });
  await attend(started.id).finally(server.close);
  return curations.set(name, started).get(name);
}

/** Every way to a bank's scores or questions: the rights that it takes, and whether it gave anything. */
const ROUTES = {
  "evaluations.list": [
    ["scores"],
    async (api, { run }) =>
      (await api.evaluations.list({ limit: 100 })).evaluations.some(({ runs }) =>
        runs.some(({ id }) => id === run),
      ),
  ],
  "evaluations.get": [
    ["scores"],
    async (api, bank) => (await api.evaluations.get({ id: bank.evaluation })).results.length > 0,
  ],
  "evaluations.watch": [
    ["scores"],
    async (api, bank) =>
      (await (await api.evaluations.watch({ id: bank.evaluation })).next()).value.runs.length > 0,
  ],
  "evaluations.start": [
    ["scores"],
    (api, { name, server }) => api.evaluations.start({ models: [server.modelId], tasks: [name] }),
  ],
  "boards.allResults": [
    ["scores"],
    async (api, { name }) => JSON.stringify(await api.boards.allResults({})).includes(name),
  ],
  "evaluations.preview": [
    ["scores", "questions"],
    async (api, { name }) => quotes(await api.evaluations.preview({ models: [], tasks: [name] })),
  ],
  "answers.list": [
    ["scores", "questions"],
    async (api, { run }) => quotes(await api.answers.list({ id: run })),
  ],
  "answers.export": [
    ["scores", "export"],
    async (api, { run }) => quotes(await textOf(api.answers.export({ id: run }))),
  ],
  "comparisons.compare": [
    ["scores"],
    (api, { run, otherRun }) => api.comparisons.compare({ first: String(run), second: String(otherRun) }),
  ],
  "comparisons.questions": [
    ["scores", "questions"],
    async (api, { run, otherRun }) =>
      quotes(await api.comparisons.questions({ first: run, second: otherRun, change: "lost" })),
  ],
  "curation.get": [
    ["questions"],
    async (api, bank) => quotes(await api.curation.get(await curationOf(bank))),
  ],
  "datasets.rows": [["questions"], async (api, { id }) => quotes(await api.datasets.rows({ id }))],
  "datasets.export": [["export"], async (api, { id }) => quotes(await textOf(api.datasets.export({ id })))],
  "tasks.preview": [["questions"], async (api, { name }) => quotes(await api.tasks.preview({ name }))],
  "tasks.source": [["questions"], (api, { name }) => api.tasks.source({ name })],
  "tasks.source of a version": [["questions"], (api, { name }) => api.tasks.source({ name, version: 1 })],
  "tasks.export": [["scores", "export"], (api, { name }) => textOf(api.tasks.export({ name }))],
  "tasks.previewDraft": [
    ["questions"],
    async (api, { name }) => quotes(await api.tasks.previewDraft({ source: taskOn(name) })),
  ],
  "tasks.create": [["questions"], (api, { name }) => api.tasks.create({ source: taskOn(name) })],
};

async function openRoutes({ api }, bank) {
  const open = [];
  for (const [route, [, gives]] of Object.entries(ROUTES)) {
    const refused = (error) => void expect(["forbidden", "not_found"], route).toContain(error.code);
    if (await gives(api, bank).catch(refused)) open.push(route);
  }
  return open;
}

const routesFor = (held) =>
  Object.keys(ROUTES).filter((route) => ROUTES[route][0].every((right) => held.includes(right)));

test("each right opens its own routes and no other, and closes them once withdrawn", async () => {
  const [bank, colleague] = [await evaluatedBank(), await person()];
  expect(await openRoutes(bank.owner, bank)).toEqual(Object.keys(ROUTES));
  for (const held of [
    [],
    ...RIGHTS.map((right) => [right]),
    ["scores", "questions"],
    ["scores", "export"],
    RIGHTS,
    [],
  ]) {
    for (const right of RIGHTS) await bank.setRight(colleague, right, held.includes(right));
    expect(await openRoutes(colleague, bank), held.join()).toEqual(routesFor(held));
  }
  expect(
    quotes([
      await colleague.api.datasets.get(bank),
      await colleague.api.tasks.get(bank),
      await colleague.api.tasks.list(),
    ]),
  ).toBe(false);
});

test("no right lets its holder manage the bank", async () => {
  const [{ id, setRight }, colleague] = [await newBank(), await person()];
  for (const right of RIGHTS) await setRight(colleague, right);
  const { email, api } = colleague;
  const input = { id, email, right: "export", granted: true, closeHold: false };
  for (const operation of ["mark", "delete", "rights", "setRight", "handOver", "exposure"]) {
    await expect(api.datasets[operation](input), operation).rejects.toMatchObject({ code: "forbidden" });
  }
});

test("a trainer never sees questions, even with grants from their time as an evaluator", async () => {
  const [bank, trainer, former] = [await evaluatedBank(), await person("trainer"), await person()];
  await expect(bank.setRight(trainer, "questions")).rejects.toThrow("do not allow");
  for (const right of RIGHTS) await bank.setRight(former, right);
  const { id: run } = (await evaluate({ models: [bank.server.modelId], tasks: [bank.name] }, former.api))
    .runs[0];
  const demoted = { api: apiAs({ ...former, roles: ["trainer"] }) };
  expect(await openRoutes(demoted, { ...bank, run })).toEqual(["evaluations.list"]);
  expect(await openRoutes(trainer, bank)).toEqual([]);
});

test("a board passes on scores only if its maker owns the bank", async () => {
  const [bank, colleague, leader] = [await evaluatedBank(), await person(), await person("leader")];
  await bank.setRight(colleague, "scores");
  const settings = {
    name: "Board",
    tasks: [bank.name],
    modelIds: [bank.server.modelId],
    userIds: [leader.id],
  };
  const shows = async (board) => /"value":1\b/.test(JSON.stringify(await leader.api.boards.get(board)));
  const [own, other] = [
    await bank.owner.api.boards.create(settings),
    await colleague.api.boards.create(settings),
  ];
  expect([await shows(own), await shows(other)]).toEqual([true, false]);
  await bank.setRight(leader, "scores");
  expect(await shows(other)).toBe(true);
});

test("a task saved before the bank existed, or by someone who has lost the right, does not run on it", async () => {
  const [name, early, late] = [newName(), newName(), newName()];
  const [author, server] = [await person(), await serverOf()];
  await author.api.tasks.create({ source: taskOn(name, early) });
  const bank = await newBank({ name });
  await bank.setRight(author, "scores");
  await bank.setRight(author, "questions");
  await author.api.tasks.create({ source: taskOn(name, late) });
  await bank.setRight(author, "questions", false);
  for (const task of [early, late]) {
    await expect(author.api.tasks.preview({ name: task })).rejects.toMatchObject({ code: "forbidden" });
    for (const { api } of [author, bank.owner]) {
      await expect(api.evaluations.start({ models: [server.modelId], tasks: [task] })).rejects.toThrow(
        "its author may not see",
      );
    }
  }
});

test("a withdrawn right breaks off a download that has begun", async () => {
  const [bank, colleague] = [await newBank({ rows: 4500 }), await person()];
  await bank.setRight(colleague, "export");
  const reader = (await colleague.api.datasets.export(bank)).getReader();
  expect((await reader.read()).done).toBe(false);
  await bank.setRight(colleague, "export", false);
  await expect(reader.read()).rejects.toThrow("may not export");
});

test("handing a bank over moves every right and its task, and one evaluator cannot take the operator's", async () => {
  const [bank, heir] = [await evaluatedBank(), await person()];
  await curationOf(bank);
  const owned = async ({ api }) =>
    (await api.datasets.list({})).filter(({ may, owner }) => may.manage && owner).map(({ name }) => name);
  const [before, others] = [await owned(bank.owner), await owned(heir)];
  expect(before).toHaveLength(others.length + 2);
  await bank.owner.api.datasets.handOver({ id: bank.id, email: heir.email });
  expect([await owned(heir), await owned(bank.owner)]).toEqual([before, others]);
  expect(await openRoutes(heir, bank)).toEqual(Object.keys(ROUTES));
  expect(await openRoutes(bank.owner, bank)).toEqual([]);

  const { id } = await importFiles(operator, { "exam.csv": examCsv(3) });
  await expect(heir.api.datasets.handOver({ id, email: heir.email })).rejects.toThrow("all evaluators");
  await operator.datasets.handOver({ id, email: heir.email });
  await expect(bank.owner.api.datasets.rows({ id })).rejects.toMatchObject({ code: "forbidden" });
});

test("the exposure page tells which servers received the bank, and who viewed or exported it", async () => {
  const [bank, colleague] = [await evaluatedBank(), await person()];
  await expect(colleague.api.datasets.rows(bank)).rejects.toThrow();
  await bank.setRight(colleague, "export");
  await textOf(colleague.api.datasets.export({ id: bank.id }));
  await bank.owner.api.datasets.rows({ id: bank.id });
  await bank.owner.api.answers.list({ id: bank.run });
  const { servers, people, events } = await bank.owner.api.datasets.exposure(bank);
  expect(servers).toMatchObject([
    { times: 1 },
    { server: expect.stringContaining(bank.server.url), models: [bank.server.model], times: 1 },
  ]);
  expect(people).toMatchObject([
    { who: bank.owner.email, way: "view", times: 2 },
    { who: colleague.email, way: "export", times: 1 },
  ]);
  expect(events.map(({ action }) => action.slice("dataset.".length))).toEqual([
    "view",
    "view",
    "export",
    "grant",
    "send",
    "send",
    "import",
  ]);
});

async function judgedTask(bank) {
  const source = taskOn(bank.name, newName(), "metric_list: [{metric: judge}]");
  return (await bank.owner.api.tasks.create({ source })).name;
}

test("an uncleared model or judge receives nothing", async () => {
  const [bank, cleared, uncleared] = [
    await newBank(),
    await serverOf(),
    await serverOf({}, { cleared: false }),
  ];
  const { start } = bank.owner.api.evaluations;
  await expect(start({ models: [uncleared.modelId], tasks: [bank.name] })).rejects.toThrow("cleared");
  const judged = { models: [cleared.modelId], tasks: [await judgedTask(bank)], judge: uncleared.modelId };
  await expect(start(judged)).rejects.toThrow("cleared");
  const selfCleared = { ...judged, clearedUrls: [uncleared.url] };
  await expect(start(selfCleared)).rejects.toMatchObject({ code: "forbidden" });
  expect([cleared.received(), uncleared.received()]).toEqual([0, 0]);
});

test.each([
  "the model's clearance is withdrawn",
  "the judge's clearance is withdrawn",
  "the bank is marked close-hold",
])("sending stops when, midway, %s", async (event) => {
  const [judging, marking] = [event.includes("judge"), event.includes("marked")];
  const bank = await newBank({ rows: 400, public: marking });
  const model = await serverOf({ latencyMs: 20 }, { cleared: !marking });
  const barred = judging ? await serverOf({ answer: () => "Verdict: correct" }) : model;
  const tasks = [judging ? await judgedTask(bank) : bank.name];
  const { id } = await bank.owner.api.evaluations.start({
    models: [model.modelId],
    tasks,
    judge: barred.modelId,
    concurrency: 1,
  });
  const running = attend(id);
  await vi.waitUntil(() => barred.received() > 2, 30_000);
  await (marking
    ? bank.owner.api.datasets.mark({ id: bank.id, closeHold: true })
    : operator.servers.withdrawClearance({ id: barred.id }));
  await running;
  const received = barred.received();
  expect(received).toBeLessThan(200);
  const { status, progress } = await bank.owner.api.evaluations.get({ id });
  expect([status, progress.message]).toEqual(["failed", expect.stringContaining("cleared")]);
  await bank.owner.api.evaluations.resume({ id });
  await attend(id);
  await sleep(50);
  expect(barred.received()).toBe(received);
});

/** Gives a function that tells where the marker has turned up: in the log, a job, the audit log or a stored error. */
function watchForMarker() {
  const debug = process.env.MILBENCH_DEBUG;
  delete process.env.MILBENCH_DEBUG;
  const stderr = vi.spyOn(process.stderr, "write");
  onTestFinished(() => {
    process.env.MILBENCH_DEBUG = debug;
    stderr.mockRestore();
  });
  const stored = {
    jobs: "t",
    job_batches: "t",
    audit_log: "t",
    runs: "t",
    answers: "problem",
    models: "t",
    servers: "t",
  };
  return async () => {
    const places = quotes(stderr.mock.calls.map(([line]) => String(line))) ? ["log"] : [];
    for (const [table, part] of Object.entries(stored)) {
      const found = await db().execute(
        sql`select 1 from ${sql.raw(table)} t where ${sql.raw(part)}::text ilike ${`%${MARKER}%`}`,
      );
      if (found.length > 0) places.push(table);
    }
    return places;
  };
}

test.each([400, 500, "malformed"])(
  "a server that echoes the prompt in a %s reply leaks nothing",
  async (fault) => {
    const leaks = watchForMarker();
    const [bank, server] = [await newBank({ rows: 3 }), await serverOf({ answer: solveSum })];
    server.fail({ with: fault, when: (prompt) => prompt.includes(`${MARKER} What is 1 `) });
    const evaluation = await evaluate({ models: [server.modelId], tasks: [bank.name] }, bank.owner.api);
    expect(evaluation.runs[0].summary.counts).toMatchObject({ correct: 2, error: 1 });
    expect([quotes(evaluation), await leaks()]).toEqual([false, []]);
  },
);

const MALFORMED = {
  "unclosed.csv": `Question,A,B,Answer\n"${MARKER} one?,a,b,A\n${MARKER} two?,a,b,${MARKER}\n`,
  "headerless.csv": `${MARKER} one?,${MARKER},b\n${MARKER} two?,a,b,c,d\n`,
  "keyless.csv": `Question,A,B,Answer\n${MARKER}?,a,b,${MARKER}\nWhich?,a,b,A\n`,
  "broken.jsonl": `{"text":"${MARKER}"}\n{"text":"${MARKER}" ${MARKER}}\n`,
  "broken.json": `[{"text":"${MARKER}"},${MARKER}]`,
  "broken.xml": `<quiz><question type="multichoice"><questiontext><text>${MARKER}</${MARKER}></question></quiz>`,
  "exam.txt": `${MARKER}\n\n1. ${MARKER}?\nA. a\nB. b\nAnswer: ${MARKER}\n\n2. ${MARKER}?\nA. a\nB. b\nAnswer: A\n`,
  "exam.gift": `${MARKER} {=a ~b\n\n${MARKER}? {=a ~b}\n\n${MARKER} {#3}\n`,
  "broken.parquet": `PAR1${MARKER}PAR1`,
};

test("malformed files leak nothing, whether previewed, imported or refused", async () => {
  const [leaks, { api }] = [watchForMarker(), await person()];
  for (const [file, text] of Object.entries(MALFORMED)) {
    for (const as of [undefined, "bank", "rows"]) {
      await previewOf(api, await uploaded(api, { [file]: text }), { as }).catch((error) =>
        expect(error.message).not.toContain(MARKER),
      );
      const outcome = await importFiles(api, { [file]: text }, { as }).catch(({ message, data }) => ({
        message,
        data,
      }));
      expect([quotes(outcome), await leaks()], `${file} as ${as}`).toEqual([false, []]);
    }
  }
});

test.each([
  ["a key that is no option", { answer: MARKER }, "{{question}}"],
  ["options that are no list", { choices: { [MARKER]: MARKER } }, "{{question}} {{choices[3]}}"],
  ["a template that looks the question up", {}, "{{choices[question].x}}"],
  ["a template that fails on the question", {}, "{{question.index(question + '!')}}"],
])("%s fails the evaluation without quoting the row", async (_, flaw, template) => {
  const [leaks, { api }, server] = [watchForMarker(), await person(), await serverOf()];
  const rows = sums(2).map((row) => ({ ...row, question: MARKER, ...flaw }));
  const { name } = await importFiles(api, { "rows.jsonl": jsonLines(rows) }, { as: "rows" });
  const source = `task: ${name}\ndataset_path: ${name}\ntest_split: test\noutput_type: multiple_choice\ndoc_to_text: "${template}"\ndoc_to_choice: [A, B, C, D]\ndoc_to_target: answer\n`;
  await api.tasks.create({ source });
  const evaluation = await evaluate({ models: [server.modelId], tasks: [name] }, api);
  expect(evaluation.status).toBe("failed");
  expect([quotes(evaluation), await leaks()]).toEqual([false, []]);
});

// Last, because the audit log cannot be cleaned up afterwards.
test("the search for leaks finds a marker that is there", async () => {
  const leaks = watchForMarker();
  await importFiles(operator, { "exam.csv": examCsv(2) }, { name: MARKER });
  log("info", MARKER);
  expect(await leaks()).toEqual(["log", "jobs", "audit_log"]);
});
