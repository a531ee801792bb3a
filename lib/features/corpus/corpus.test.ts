import { once } from "node:events";
import { createServer } from "node:http";
import { createRouterClient } from "@orpc/server";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { db } from "@/db/client";
import { files as storedFiles } from "@/db/schema/files";
import { zipOf } from "@/e2e/data-files";
import { regulation } from "@/e2e/pdf-files";
import { attend } from "@/e2e/support/evaluating";
import { addUser, callerFor, operatorCaller, withInstallation } from "@/e2e/support/installation";
import { sendFiles } from "@/lib/core/corpus/send-files";
import { deleteAbandonedFiles } from "@/lib/platform/file-store";
import { router } from "@/lib/router";
import { chunksById, readChunks } from "./index";

withInstallation();

let api;
beforeAll(async () => {
  api = createRouterClient(router, {
    context: { ...callerFor(await addUser("trainer")), attendsJobs: true },
  }).corpora;
});

const newCorpus = async () => (await api.create({ name: `corpus ${Math.random()}` })).id;
const contentOf = (...pieces) => ({
  size: null,
  bytes: (async function* () {
    yield* pieces;
  })(),
});
const prose = (seed, sentences = 300) =>
  Array.from(
    { length: sentences },
    (_, n) => `Post ${n} of ${seed} is manned by ${n * 7} ${seed} guards.`,
  ).join("\n\n");

async function read(id, settings = {}) {
  await attend((await api.read({ id, ...settings })).jobId);
  const { documents } = await api.documents({ id });
  return Object.fromEntries(documents.map((document) => [document.file, document]));
}

async function add(id, contents, origin = "here") {
  const files = Object.entries(contents).map(([path, content]) => {
    const bytes = Buffer.from(content);
    return { path, bytes, size: bytes.length, stamp: crypto.randomUUID(), origin: `${origin}/${path}` };
  });
  await sendFiles(files, {
    offer: (files) => api.offer({ id, files }),
    send: ({ bytes }, { source, offset }) => api.upload({ id, source, offset, content: contentOf(bytes) }),
  });
  return read(id);
}

const statuses = (documents) =>
  Object.fromEntries(Object.entries(documents).map(([file, { status }]) => [file, status]));
const exported = async (id) => new Response(await api.export({ id })).text();

test("each document gets its standing, and only the ready are exported, counted and searched", async () => {
  const id = await newCorpus();
  const documents = await add(id, {
    "new.pdf": regulation({ cover: ["This regulation supersedes AR 888–1, dated 1 May 1990."] }),
    "old.pdf": regulation({ date: "1 June 2009" }),
    "renumbered.pdf": regulation({ number: "888–1", date: "1 May 1990", topic: "ferry" }),
    "marked.pdf": regulation({ number: "999–2", topic: "depot", banner: "CUI" }),
    "set.zip": zipOf({
      "a.txt": prose("north"),
      "b.md": `${prose("north")} Amended.`,
      "c.txt": prose("south"),
      ".DS_Store": "x",
    }),
    "torn.zip": "PK",
    "torn.pdf": "%PDF-1.4",
  });
  expect(statuses(documents)).toEqual({
    ...{ "new.pdf": "ready", "old.pdf": "superseded", "renumbered.pdf": "superseded", "marked.pdf": "held" },
    ...{ "set.zip/a.txt": "ready", "set.zip/b.md": "duplicate", "set.zip/c.txt": "ready" },
    ...{ "torn.zip": "failed", "torn.pdf": "failed" },
  });
  expect(documents["old.pdf"].reason).toBe("Superseded by new.pdf");
  expect((await api.get({ id })).types).toMatchObject([
    { type: "MISC", documents: 2 },
    { type: "AR", documents: 1 },
  ]);
  expect(await exported(id)).not.toMatch(/depot|ferry|Amended|June 2009/);
  expect(await api.search({ id, query: "depot" })).toEqual([]);

  await api.decide({ id, documents: [documents["marked.pdf"].id], decision: "use" });
  await api.decide({ id, documents: [documents["set.zip/a.txt"].id], decision: "exclude" });
  expect(await exported(id)).toMatch(/depot.*Amended/s);
  const changed = await add(id, {
    "marked.pdf": regulation({ number: "999–2", topic: "silo", banner: "CUI" }),
  });
  expect(changed["marked.pdf"].status).toBe("held");
}, 60_000);

test("a cited chunk keeps its id and text through a changed file and another profile", async () => {
  const id = await newCorpus();
  const chunks = () => readChunks({ corpusId: id, limit: 100 });
  await add(id, { "a.txt": prose("north", 100) });
  const before = await chunks();
  await add(id, { "a.txt": `${prose("north", 100)} It ends here.` });
  const after = await chunks();
  expect(after.slice(0, -1)).toEqual(before.slice(0, -1));
  expect(after.at(-1).text).toMatch(/It ends here\.$/);

  // The original outlasts the week after which other uploads go.
  await db()
    .update(storedFiles)
    .set({ createdAt: new Date(0) });
  await deleteAbandonedFiles();
  await read(id, { profile: "traclm-v1" });
  expect((await chunks())[0].text).toMatch(/^post 0/);
  expect((await chunksById([before.at(-1).id]))[0].text).toBe(before.at(-1).text);
  await read(id, { profile: "standard" });
  expect(await chunks()).toEqual(after);
}, 30_000);

test("an upload goes on from where it broke off, and is not wanted again", async () => {
  const id = await newCorpus();
  const bytes = Buffer.from(`${" \n".repeat(2 ** 19)}Halt every vehicle.`.replace(/ \n/g, "  "));
  const files = [{ path: "a.txt", size: bytes.length, stamp: "1" }];
  const [{ source }] = (await api.offer({ id, files })).wanted;
  const broken = contentOf(bytes.subarray(0, 2 ** 20), bytes.subarray(2 ** 20, -5));
  await expect(api.upload({ id, source, offset: 0, content: broken })).rejects.toThrow("broke off");
  expect((await api.get({ id })).interrupted).toBe(1);
  expect((await api.offer({ id, files })).wanted).toEqual([{ index: 0, source, offset: 2 ** 20 }]);
  await api.upload({ id, source, offset: 2 ** 20, content: contentOf(bytes.subarray(2 ** 20)) });
  await read(id);
  expect(JSON.parse(await exported(id)).text).toBe("Halt every vehicle.");
  expect((await api.offer({ id, files })).wanted).toEqual([]);

  const [touched] = (await api.offer({ id, files: [{ ...files[0], stamp: "2" }] })).wanted;
  expect(await api.upload({ id, ...touched, content: contentOf(bytes) })).toEqual({ changed: false });
}, 30_000);

test("a file of the same name from elsewhere replaces nothing, and deleting leaves no file", async () => {
  const id = await newCorpus();
  const stored = await db().$count(storedFiles);
  await add(id, { "a.txt": "First." });
  expect(statuses(await add(id, { "a.txt": "Second." }, "there"))).toEqual({
    "a.txt": "ready",
    "a (2).txt": "ready",
  });
  await api.remove({ id });
  expect(await db().$count(storedFiles)).toBe(stored);
});

test("URLs are fetched from allowed sites alone, redirects included", async () => {
  async function site(answer) {
    const server = createServer(answer).listen(0, "127.0.0.1");
    await once(server, "listening");
    onTestFinished(() => void server.close());
    return `http://127.0.0.1:${server.address().port}`;
  }
  let strays = 0;
  const other = await site((_, reply) => reply.end(`Visit ${++strays}.`));
  const allowed = await site(({ url }, reply) => {
    if (url === "/get?id=1") reply.end(regulation());
    else reply.writeHead(url === "/away" ? 302 : 404, { location: other }).end();
  });
  await createRouterClient(router, { context: operatorCaller }).settings.saveDocumentSites({
    sites: [allowed],
  });
  const id = await newCorpus();
  await expect(api.read({ id, urls: [`${other}/a.pdf`] })).rejects.toThrow("not an allowed site");
  expect(
    await read(id, { urls: ["/get?id=1", "/away", "/gone.pdf"].map((path) => allowed + path) }),
  ).toMatchObject({
    [`${allowed}/get?id=1`]: { status: "ready", number: "999-1" },
    [`${allowed}/away`]: { status: "failed", reason: expect.stringContaining("does not follow") },
    [`${allowed}/gone.pdf`]: { status: "failed", reason: expect.stringContaining("answered 404") },
  });
  expect(strays).toBe(0);
}, 30_000);

test("documents sort by a column across pages, and those without a value come last", async () => {
  const id = await newCorpus();
  await add(id, {
    "a.txt": `Zebra crossings\n\n${prose("alpha", 20)}`,
    "b.txt": `Mess halls\n\n1 May 2020\n\n${prose("bravo", 30)}`,
    "c.txt": `Arms rooms\n\n1 May 2021\n\n${prose("kilo", 10)}`,
  });
  const order = async (query) =>
    (await api.documents({ id, ...query })).documents.map(({ file }) => file[0]).join("");
  expect(await order({})).toBe("abc");
  expect(await order({ sort: "document" })).toBe("cba");
  expect(await order({ sort: "-tokens", offset: 1 })).toBe("ac");
  expect([await order({ sort: "date" }), await order({ sort: "-date" })]).toEqual(["bca", "cba"]);
});
