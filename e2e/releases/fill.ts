import { writeAndPass } from "@/e2e/servers/pair-writer";
import { writeQuestion } from "@/e2e/servers/question-writer";
import { jsonLines, solveSum } from "@/e2e/support/exam";
import { examCsv } from "@/e2e/support/importing";
import { fillAdapting } from "./fill-adapting";
import { stepsOf, until } from "./steps";

/** Gets every fifth sum wrong, so that no recorded score is 0 or 1. */
function mostlyRight(prompt) {
  const [, left = "0"] = [...prompt.matchAll(/What is (\d+) plus 10/g)].at(-1) ?? [];
  return Number(left) % 5 ? solveSum(prompt) : "BCDA"["ABCD".indexOf(solveSum(prompt))];
}

function reply(prompt) {
  if (prompt.includes("Wrong 1")) return writeQuestion(prompt);
  return prompt.includes("<passage>") ? writeAndPass(prompt) : "Tab\there, \\N, «é» and 🧭.";
}

/** The test server that a stored installation's models run on. */
export const MODEL_SERVER = {
  models: ["first", "second"],
  apiKey: "key-of-the-test-server",
  answer: mostlyRight,
  reply,
};

const RULES = ["rifle", "radio", "compass"]
  .map((item) => `The armorer inspects every ${item} before issue, and notes each fault in the hand receipt.`)
  .join("\n\n");

/** Stores something of every kind over REST. Gives the routes that read it, and the unfinished evaluation. */
export async function fill(rest, { server, issuer }) {
  const { sendBytes, finished } = rest;
  const { imported, corpusOf } = stepsOf(rest);

  await rest.put("/settings/markings", { banner: "TEST DATA", bannerColor: "blue", consentNotice: "" });
  await rest.put("/settings/document-sites", { sites: ["https://publications.example.test"] });
  await rest.put("/settings/provider", {
    ...{ label: "Card", issuer, clientId: "milbench", clientSecret: "the secret of the test provider" },
    ...{ scopes: "openid email", groupsClaim: "groups", groups: [{ group: "staff", roles: ["leader"] }] },
  });

  const models = [];
  for (const model of MODEL_SERVER.models)
    models.push(
      (await rest.post("/models/adopt", { url: server.url, model, apiKey: MODEL_SERVER.apiKey })).id,
    );
  await rest.post(`/servers/${(await rest.get("/servers"))[0].id}/clearance`, {});

  const held = await imported("/imports", "held-exam", "exam.csv", examCsv(12));
  const open = await imported(
    "/imports",
    "open-exam",
    "exam.csv",
    examCsv(12, { first: 100 }).replace("114,115,B", "114,114,B"),
    { public: true },
  );
  const grant = { right: "scores", email: "leader@example.test", granted: true };
  await rest.put(`/datasets/${held}/rights/scores`, grant);
  const { source } = await rest.get("/tasks/open-exam/source");
  await rest.post("/tasks", {
    source: source.replace(/^task: .*/m, "task: copied-exam"),
    basedOn: "open-exam",
  });
  await sendBytes("/files?name=unused.bin", Buffer.from(Array.from({ length: 256 }, (_, byte) => byte)));

  const tasks = ["held-exam", "open-exam"];
  const evaluation = await finished((await rest.post("/evaluations", { models, tasks })).id);
  const { runs } = await rest.get(`/evaluations/${evaluation}`);
  const references = [{ name: "Pass mark", task: "held-exam", value: 0.7 }];
  const board = await rest.post("/boards", {
    name: "Sums",
    tasks,
    modelIds: models,
    roles: ["leader"],
    references,
  });

  async function decide(index, decision) {
    const { items, dataset } = await rest.get(`/tasks/open-exam/review?index=${index}`);
    await rest.put(`/tasks/open-exam/review/rows/${items[0].rowId}`, {
      version: dataset.version,
      ...decision,
    });
  }
  await decide(0, { action: "retire", why: "other" });
  for (const { id } of (await rest.post("/tasks/open-exam/review/repairs", { version: 1 })).evaluations)
    await finished(id);
  await finished((await rest.post("/tasks/open-exam/review/ranking", {})).jobId);
  await decide(1, { action: "fine" });
  await decide(2, { action: "change", why: "other", keys: [3] });

  const chat = `/conversations/${(await rest.post("/conversations", { modelIds: models })).id}`;
  await rest.post(`${chat}/turns`, { text: "Name some awkward characters." });
  const { turns, replies } = await until(
    () => rest.get(chat),
    (view) => view.replies.filter(({ status }) => status === "done").length === 2,
  );
  await rest.post(`${chat}/turns/${turns[0].id}/vote`, { outcome: "best", replyId: replies[0].id });
  await rest.put(`${chat}/replies/${replies[1].id}/correction`, { correction: "A tab and a backslash." });
  await rest.put(`${chat}/replies/${replies[1].id}/note`, { note: "Too short." });
  await rest.post("/prompt-sets", { name: "Openers", prompts: ["What is a hand receipt?"] });
  const preferences = await rest.post("/preference-datasets", { name: "preferences" });

  const corpus = await corpusOf("rules", RULES);
  const recipe = { name: "pairs", corpus: "rules", generator: "first", categories: ["summarization"] };
  const pairs = `/syntheses/${await finished((await rest.post("/syntheses", recipe)).id)}`;

  const rows = jsonLines(
    [1, 2, 3].map((n) => ({ instruction: `Describe item ${n}.`, input: "", output: "Green." })),
  );
  await imported("/training-sources", "instructions", "rows.jsonl", rows);
  const sources = [
    { type: "pairs", name: "pairs" },
    { type: "dataset", name: "instructions" },
  ];
  const set = await finished(
    (await rest.post("/training-sets", { name: "mix", sources, validationPercent: 0 })).id,
  );

  const adapted = await fillAdapting(rest);

  // The server fails from its seventh answer on, so the evaluation pauses part of the way through.
  let asked = 0;
  server.fail({ with: 500, when: (prompt) => (/plus 10/.test(prompt) ? ++asked : asked) > 6, body: "Down" });
  const last = { models: [models[0]], tasks: ["copied-exam"], concurrency: 1 };
  const unfinished = (await rest.post("/evaluations", last)).id;
  await until(
    () => rest.get(`/evaluations/${unfinished}`),
    ({ status, runs }) => status === "paused" && runs[0].done > 0,
  );

  const routes = [
    ...[
      "/users",
      "/account/tokens",
      "/settings",
      "/servers",
      "/models",
      "/datasets",
      "/prompt-sets",
      "/ratings",
    ],
    ...[held, open].flatMap((id) => [`/datasets/${id}`, `/datasets/${id}/export`, `/datasets/${id}/rights`]),
    ...["/tasks/copied-exam/source", "/tasks/held-exam/source", "/tasks/open-exam/review?index=2"],
    ...[`/evaluations/${evaluation}`, `/runs/${runs[0].id}/export`, `/boards/${board.id}`, chat],
    ...["/preference-datasets", `/preference-datasets/${preferences.id}/versions/1`],
    ...[corpus, `${corpus}/export`, `${corpus}/search?query=compass`, `${corpus}/documents/1/file`],
    ...[pairs, `${pairs}/export`, `/training-sets/${set}`, `/training-sets/${set}/export`],
    ...adapted,
    "/audit-log?text=settings.markings",
  ];
  return { routes, unfinished };
}
