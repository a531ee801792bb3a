import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { afterAll, afterEach, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { fileWith, folderWith, wordOf, workbookOf, zipOf } from "./data-files";
import {
  ALIASES,
  arrowDeclaring,
  gzipOf,
  MB,
  parquetDeclaring,
  parquetOf,
  workbookParts,
  workbookRepeating,
  zipDeclaring,
  zipOfMany,
} from "./oversized-files";
import { startCappedPortal } from "./support/capped-portal";
import { examCsv } from "./support/importing";
import { instructions } from "./support/training";

const LISTS = [
  "/datasets",
  "/tasks",
  "/models",
  "/curations",
  "/training",
  "/evaluations",
  "/prompt-sets",
  "/conversations",
];
let portal;
let stored;
let training;
let trainingId;

const namesStored = async () =>
  (await Promise.all(LISTS.map(portal.get))).map((list) => JSON.stringify(list).match(/"name":"[^"]*"/g));

async function runImport(file, content, request = {}, route = "/imports") {
  const upload = await (await portal.send(`/files?name=${file}`, content)).json();
  const source = { kind: "upload", fileIds: [upload.id] };
  const { id } = await portal.post(route, { name: "refused", source, ...request });
  await portal.finished(id);
  return portal.get(`/imports/${id}`);
}

beforeAll(async () => {
  portal = await startCappedPortal();
  await runImport("sums.csv", examCsv(12), { name: "sums", public: true });
  await runImport("rows.jsonl", instructions(5), { name: "rows" }, "/training-sources");
  const set = await portal.post("/training-sets", {
    name: "set",
    sources: [{ type: "dataset", name: "rows" }],
  });
  await portal.finished(set.id);
  const cluster = await portal.post("/clusters", { name: "hpc", access: "none", workFolder: "/scratch" });
  training = (stage = {}, stages = 1) => ({
    ...{ name: "refused", clusterId: cluster.id },
    recipe: {
      base: { type: "path", path: "/models/base-7b" },
      stages: Array(stages).fill({ kind: "chat", data: { type: "set", id: set.id }, ...stage }),
    },
  });
  trainingId = (await portal.post("/training", { ...training(), name: "by-hand" })).id;
  stored = await namesStored();
});
afterAll(() => portal?.stop());
afterEach(async () => {
  await portal.expectUnharmed();
  expect(await namesStored()).toEqual(stored);
});

const nested = (open, close, depth) => open.repeat(depth) + close.repeat(depth);
const WORD = "word/document.xml";
const hugeWord = () => zipDeclaring({ [WORD]: "<w:document/>" }, WORD, 513 * MB, 2 * MB);
const deepWord = () => wordOf(nested("<w:sdt>", "</w:sdt>", 500_000));
const manyFiles = () => zipOfMany(100_001);
const card = (yaml) => zipOf({ "README.md": `---\nconfigs: []\n${yaml}\n---\n`, "test.jsonl": '{"a":1}\n' });

test.for([
  ["a row of CSV", "a.csv.gz", () => gzipOf('a,b\n1,2\n3,"', "x", 17), /row at line 3 .* limit of 16 MB/],
  [
    "a row of JSON",
    "a.jsonl.gz",
    () => gzipOf('{"a":1}\n{"a":2}\n{"a":"', "x", 17),
    /line 3 .* limit of 16 MB/,
  ],
  ["an object that wraps rows", "a.json.gz", () => gzipOf('{"data":[{"a":"', "x", 65), /limit of 64 MB/],
  [
    "a text exam",
    "a.txt.gz",
    () => gzipOf("1. Who?\nA. I\nB. You\n", `${"word ".repeat(200)}\n`, 65),
    /limit of 64 MB/,
  ],
  ["JSON's depth", "a.jsonl", () => `{"a":${nested("[", "]", 4 * MB)}}\n`, /nested more than 100 deep/],
  ["columns", "a.csv", () => `${"a,".repeat(MB)}a\n1,2\n`, /over 16,384 columns/],
  [
    "a header's repeats",
    "a.csv",
    () => `${"a".repeat(60_000)},b\n${"1,2\n".repeat(100_000)}`,
    /Written out.* 256 MB/,
  ],
  ["gzip's expansion", "a.parquet.gz", () => gzipOf("PAR1", "\0", 300), /Unpacked, .* limit of 256 MB/],
  [
    "a zip's expansion",
    "a.zip",
    () => zipDeclaring({ "a.csv": "a" }, "a.csv", 257 * MB),
    /Unpacked, .* 256 MB/,
  ],
  ["a zip's files", "a.zip", manyFiles, /over 100,000 files/],
  ["a cell", "a.xlsx", () => workbookOf({ Sheet: [["x".repeat(17 * MB)]] }), /A cell .* limit of 16 MB/],
  ["a workbook's row", "a.xlsx", () => workbookRepeating("x".repeat(MB), 2, 5000), /Row 1 .* limit of 16 MB/],
  [
    "a shared string's repeats",
    "a.xlsx",
    () => workbookRepeating("x".repeat(MB), 20_000, 1),
    /Written out.* 256 MB/,
  ],
  [
    "a workbook's strings",
    "a.xlsx",
    () => zipDeclaring(workbookParts(), "xl/sharedStrings.xml", 513 * MB, 2 * MB),
    /limit of 512 MB/,
  ],
  ["a Word document's XML", "a.docx", hugeWord, /limit of 512 MB/],
  ["its depth", "a.docx", deepWord, /nested more than 1,000 deep/],
  ["one tag of it", "a.docx", () => wordOf(`<w:p a="${"x".repeat(17 * MB)}"/>`), /A tag .* limit of 16 MB/],
  [
    "Moodle XML's depth",
    "a.xml",
    () => `<quiz>${nested("<question>", "</question>", 50_000)}</quiz>`,
    /more than 1,000 deep/,
  ],
  ["a Parquet page", "a.parquet", () => parquetDeclaring({ bytes: 513 * MB }), /limit of 512 MB/],
  ["its values", "a.parquet", () => parquetDeclaring({ values: 2 ** 30 }), /over 16 million values/],
  [
    "a dictionary's repeats",
    "a.parquet",
    () => parquetOf(Array(3000).fill("x".repeat(100_000))),
    /Written out.* 256 MB/,
  ],
  ["an Arrow batch", "a.arrow", () => arrowDeclaring(513 * MB), /limit of 512 MB/],
  ["a card's YAML", "a.zip", () => card(`a: [${"1,".repeat(4 * MB)}]`), /README.md .* limit of 1 MB/],
  ["its aliases", "a.zip", () => card(ALIASES), /README.md .* not valid/],
  ["unusable rows", "a.csv", () => examCsv(50) + "Why?,1,2,3,4,\n".repeat(10_001), /10,000/],
])("an import past the limit on %s is refused", async ([, file, content, message]) => {
  expect((await runImport(file, content())).message).toMatch(message);
});

test("a corpus lists each file past a limit with its reason, and uses none", async () => {
  const cases = [
    ["a.txt.gz", gzipOf("Text", "word ", 65), /limit of 64 MB/],
    ["b.txt.gz", gzipOf("Text", "\0", 300), /Unpacked, .* 256 MB/],
    ["c.html", Buffer.from(nested("<div>", "</div>", 500_000)), /nested more than 10,000 deep/],
    ["d.md", Buffer.from(`${"> ".repeat(100_000)}Text`), /nested/],
    ["e.docx", hugeWord(), /limit of 512 MB/],
    ["f.docx", deepWord(), /nested more than 1,000 deep/],
    ["g.zip", manyFiles(), /over 100,000 files/],
    ["h.pdf", { length: 2 ** 30 + 1 }, /limit of 1 GiB/],
    ["i.zip", { length: 20 * 2 ** 30 + 1 }, /limit of 20 GiB/],
  ];
  const corpus = `/corpora/${(await portal.post("/corpora", { name: "large" })).id}`;
  const files = cases.map(([path, { length }]) => ({ path, size: length, stamp: "1" }));
  for (const { index, source } of (await portal.post(`${corpus}/offers`, { files })).wanted)
    await portal.send(`${corpus}/files?source=${source}&offset=0`, cases[index][1]);
  await portal.finished((await portal.post(`${corpus}/readings`, {})).jobId);
  const { documents } = await portal.get(`${corpus}/documents`);
  for (const [path, , message] of cases)
    expect.soft(JSON.stringify(documents.find(({ file }) => file === path)), path).toMatch(message);
  expect(await (await portal.send(`${corpus}/export`, undefined, "GET")).text()).toBe("");
});

const task = (more) => ({
  source: `task: refused\ndataset_path: sums\ntest_split: test\ndoc_to_target: question\n${more}`,
});
const asking = (template) => task(`doc_to_text: ${JSON.stringify(template)}`);
const curation = (more) => ({ dataset: "sums", name: "refused", text: ["question"], size: 2, ...more });
const EXPONENTIAL = `{{ '${"a".repeat(40)}!' | regex_replace('(a+)+$', '') }}`;

test.for([
  ["its values", "/evaluations", () => ({ models: Array(2 * MB).fill(1) }), /over 100,000 values/],
  ["its depth", "/evaluations", () => `{"models":${nested("[", "]", MB)}}`, /nested more than 100 deep/],
  ["a task file", "/tasks", () => task(`# ${"x".repeat(1_000_000)}`), /at most 1,000,000 characters/],
  [
    "YAML's depth",
    "/tasks",
    () => task(`metadata: ${nested("[", "]", 400_000)}`),
    /too deeply nested|takes too long/,
  ],
  ["YAML's aliases", "/tasks", () => task(ALIASES), /too large or too deeply nested|takes too long/],
  ["a template", "/tasks", () => asking("{{question}}".repeat(20_000)), /longer than 200000 characters/],
  ["its depth", "/tasks", () => asking(`{{${nested("(", ")", 50_000)}}}`), /nested too deeply/],
  ["its work", "/tasks/preview", () => asking("{{ question * 1000000000 }}"), /too much work/],
  [
    "a pattern",
    "/tasks/preview",
    () => asking(`{{ question | regex_replace('${"a".repeat(2001)}', '') }}`),
    /too long/,
  ],
  ["a pattern's time", "/tasks/preview", () => asking(EXPONENTIAL), /too long|second/],
  ["a curation's records", "/curations", () => curation({ size: 10_000_001 }), /at most 10 million records/],
  ["its topics", "/curations", () => curation({ maxTopics: 101 }), /at most 100 topics/],
  ["its keywords", "/curations", () => curation({ seedTopics: [Array(51).fill("a")] }), /seedTopics.0: .*50/],
  ["a recipe's stages", "/training", () => training({}, 5), /stages: .*4/],
  ["its YAML", "/training", () => training({ extra: "#".repeat(10_001) }), /extra: .*10000/],
  ["its YAML's aliases", "/training", () => training({ extra: ALIASES }), /not valid YAML: Alias/],
  [
    "its YAML's depth",
    "/training",
    () => training({ extra: nested("[", "]", 5000) }),
    /YAML|one setting a line/,
  ],
  [
    "a built task",
    "/task-builds",
    () => ({ corpus: "a", name: "a", forms: ["mr"], size: 10_001 }),
    /size: .*10000/,
  ],
  [
    "a chat message",
    `/conversations/${crypto.randomUUID()}/turns`,
    () => ({ text: "x".repeat(200_001) }),
    /200,000 characters/,
  ],
  [
    "a chat's models",
    "/conversations",
    () => ({ modelIds: Array.from({ length: 11 }, () => crypto.randomUUID()) }),
    /at most 10 models/,
  ],
  ["a prompt set", "/prompt-sets", () => ({ name: "refused", prompts: Array(101).fill("Why?") }), /100/],
])("a request past the limit on %s is refused at %s", async ([, route, make, message]) => {
  const body = make();
  const reply = await portal.send(route, typeof body === "string" ? body : JSON.stringify(body));
  expect((await reply.json()).message).toMatch(message);
  expect([400, 413]).toContain(reply.status);
});

function* endless() {
  for (const piece = Buffer.alloc(MB, " "); ; ) yield piece;
}

describe("a body that never ends", () => {
  test.for([
    ["a request", () => "/tasks", {}, /limit of 10 MiB/],
    ["an upload", () => "/files?name=a.csv", { "content-length": 2 ** 31 + 1 }, /limit of 2/],
    ["a results file", () => `/training/${trainingId}/results`, {}, /limit of 256/],
  ])("is refused as %s", async ([, route, length, message]) => {
    const headers = { ...portal.headers, ...length };
    const request = http.request(`${portal.url}/api/v1${route()}`, { method: "POST", headers });
    onTestFinished(() => void request.destroy());
    Readable.from(endless()).pipe(request.on("error", () => {}));
    const [reply] = await once(request, "response");
    expect(await text(reply)).toMatch(message);
    expect(reply.statusCode).toBe(413);
  });

  test("is refused as a model server's reply", async () => {
    const server = http
      .createServer((_, reply) => Readable.from(endless()).pipe(reply))
      .listen(0, "127.0.0.1");
    onTestFinished(() => server.close().closeAllConnections());
    await once(server, "listening");
    const refusal = await portal.post("/models/adopt", {
      url: `http://127.0.0.1:${server.address().port}`,
      model: "a",
    });
    expect(refusal.message).toMatch(/larger than the limit/);
  });
});

test.for([
  ["task add FILE", /at most 1,000,000 characters/],
  ["train start FILE --name refused --cluster hpc", /limit of 1 MB/],
  ["train results by-hand FILE", /limit of 256/],
  ["cluster set refused FILE", /limit of 1 MB/],
  ["synthesize large --name refused --prompts FILE", /limit of 1 MB/],
])("milbench %s refuses a file of 3 GB", async ([line, message]) => {
  const file = fileWith("large.yaml", "a: b\n".repeat(MB));
  fs.truncateSync(file, 3 * 2 ** 30);
  expect(await portal.refusedCommand(line.split(" ").map((word) => (word === "FILE" ? file : word)))).toMatch(
    message,
  );
});

test("a backup whose passphrase would cost a terabyte to check is refused", async () => {
  const backup = fs
    .readFileSync("e2e/fixtures/layout-1.backup", "latin1")
    .replace(/(-> scrypt \S+) \d+/, "$1 30");
  const settings = { MILBENCH_HOME: folderWith({}), MILBENCH_PASSPHRASE: "any passphrase at all" };
  const file = fileWith("a.backup", Buffer.from(backup, "latin1"));
  expect(await portal.refusedCommand(["restore", file], settings)).toMatch(
    /altered, so nothing was restored/,
  );
  expect(fs.readdirSync(settings.MILBENCH_HOME)).toEqual([]);
});

/** Calls a server action as its page would. */
function act(page, name, input, cookie = "") {
  const { node } = JSON.parse(
    fs.readFileSync("dist/web/.next/server/server-reference-manifest.json", "utf8"),
  );
  const action = Object.keys(node).find((id) => JSON.stringify(node[id]).includes(`"${name}"`));
  const headers = { "next-action": action, origin: portal.url, cookie };
  const body = JSON.stringify([input]);
  return fetch(portal.url + page, { method: "POST", headers, body, redirect: "manual" });
}

test("a user's operations past the rate are refused, counted across pages, actions and REST", async () => {
  const { user, link } = await portal.post("/users", { email: "busy@example.test", roles: ["leader"] });
  const { pathname } = new URL(link);
  const entry = { code: pathname.split("/").at(-1), password: "maple orbit canvas thunder" };
  // An address too long to return to must not stand in the way of signing in.
  const entered = await act(pathname, "signInWithLink", { ...entry, next: "/a".repeat(2000) });
  // The reply holds the home page, whose operations count too.
  await entered.text();
  const cookie = entered.headers
    .getSetCookie()
    .map((one) => one.split(";")[0])
    .join("; ");
  const open = (address) => fetch(portal.url + address, { headers: { cookie }, redirect: "manual" });

  await portal.setRequestCount(user.id, 30_000 - 3);
  // This page calls two operations.
  expect((await open("/account")).status).toBe(200);
  expect((await open("/api/v1/account")).status).toBe(200);
  const refused = await open("/api/v1/account");
  const wait = Number(refused.headers.get("retry-after"));
  expect([refused.status, wait > 0 && wait <= 60]).toEqual([429, true]);
  const limit = "The limit is 30,000 requests a minute.";
  expect((await refused.json()).message).toBe(`${limit} Try again in ${wait} seconds.`);
  expect(await (await act("/account", "createToken", { name: "a" }, cookie)).text()).toContain(limit);
  expect((await portal.get("/account")).email).toBe("all@example.test");
});

test("failed sign-ins past the rate are refused", async () => {
  const signIn = async () => (await act("/sign-in", "signInWithPassword", {})).text();
  // The minute may turn once meanwhile.
  const replies = await Promise.all(Array.from({ length: 61 }, signIn));
  const refused = replies.filter((reply) => reply.includes("The limit is 30 failed sign-ins a minute"));
  expect(refused.length).toBeGreaterThan(0);
  expect(refused.length).toBeLessThanOrEqual(31);
});
