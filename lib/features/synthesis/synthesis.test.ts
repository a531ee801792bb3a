import { spawn } from "node:child_process";
import { once } from "node:events";
import { eq } from "drizzle-orm";
import { expect, onTestFinished, test, vi } from "vitest";
import { db } from "@/db/client";
import { corpusDocuments } from "@/db/schema/corpus";
import { isJudging, passageIn, writeAndPass } from "@/e2e/servers/pair-writer";
import { addCorpus } from "@/e2e/support/corpus";
import { apiAs, attend, operator, servedModel } from "@/e2e/support/evaluating";
import { addUser, withInstallation } from "@/e2e/support/installation";
import { refusalOf } from "@/e2e/support/registry";
import { readAcceptedPairs } from "./index";

withInstallation();

const rules = (count, word = "armorer") =>
  Array.from(
    { length: count },
    (_, n) => `Rule ${n} says that the ${word} inspects every rifle before issue.`,
  ).join("\n\n");

async function begin(documents, serving = {}, request = {}, api = operator) {
  const corpus = await addCorpus(documents);
  const { server, model } = await servedModel({ reply: writeAndPass, record: true, ...serving });
  const asked = { corpus: corpus.name, generator: model.name, categories: ["summarization"], ...request };
  const { id } = await api.synthesis.start({ name: crypto.randomUUID().slice(9), ...asked });
  const read = () => api.synthesis.get({ id });
  const sent = () => server.requests.prompts.filter(passageIn);
  return { id, corpus, server, asked, read, sent, finish: () => attend(id).then(read) };
}

async function accepted(id) {
  const pairs = [];
  for await (const batch of readAcceptedPairs(id)) pairs.push(...batch);
  return pairs;
}

const failsVocabulary = (prompt) =>
  isJudging(prompt) && /Rule 0 .*specialist term/s.test(prompt)
    ? "Reason: It names no term.\nVerdict: FAIL"
    : writeAndPass(prompt);
const THREE = { categories: ["summarization", "vocabulary", "completion"] };

test("a retry is told the judge's reason, and what never passes is left out alone", async () => {
  const { id, finish, sent } = await begin([rules(2)], { reply: failsVocabulary }, THREE);
  expect((await finish()).tally.vocabulary).toEqual({
    states: { passed: 1, unsuitable: 1 },
    reasons: { judge: 3 },
  });
  expect(sent().filter((prompt) => prompt.includes("It names no term."))).toHaveLength(2);
  expect(await accepted(id)).toHaveLength(5);
});

test("the paper's preset drops the whole chunk", async () => {
  const { id, corpus, finish } = await begin(
    [rules(2)],
    { reply: failsVocabulary },
    { ...THREE, preset: "paper" },
  );
  await finish();
  expect((await accepted(id)).map(({ chunkId }) => chunkId)).toEqual(Array(3).fill(corpus.chunkIds[1]));
});

test("only the chosen types are sent, never a held document, and a target is met exactly", async () => {
  const documents = [
    { text: rules(200), type: "AR" },
    { text: rules(50, "secret"), type: "AR", status: "held" },
    { text: rules(50, "secret"), type: "FM" },
  ];
  const reply = (prompt) => (/Rule \d*[0-3] /.test(prompt) ? "No." : writeAndPass(prompt));
  const { id, finish, sent } = await begin(documents, { reply }, { types: ["ar"], target: 45 });
  expect(await finish()).toMatchObject({ accepted: 45, chunks: 200, progress: { done: 45, total: 45 } });
  expect(await accepted(id)).toHaveLength(45);
  expect(sent().join()).not.toContain("secret");
});

test("a document held back during the job is sent no more, and its pairs are withheld", async () => {
  const { id, corpus, finish, sent } = await begin([rules(400)], {
    dialect: "llama.cpp",
    slots: 2,
    latencyMs: 20,
  });
  const finished = finish();
  await vi.waitUntil(() => sent().length > 4, 20_000);
  await db().update(corpusDocuments).set({ status: "held" }).where(eq(corpusDocuments.corpusId, corpus.id));
  expect((await finished).progress.status).toBe("completed");
  expect(sent().length).toBeLessThan(400);
  expect(await accepted(id)).toEqual([]);
});

test("unreadable verdicts pass nothing, and stop the job early with the cause", async () => {
  const reply = (prompt) => (isJudging(prompt) ? "Looks good!" : writeAndPass(prompt));
  const { progress, accepted } = await (await begin([rules(1000)], { reply })).finish();
  expect({ accepted, status: progress.status }).toEqual({ accepted: 0, status: "failed" });
  expect(progress.message).toMatch(/Stopped early.*verdict could not be read \(100%/s);
  expect(progress.done).toBeLessThan(200);
});

test("a trainer uses anyone's model; an outage pauses without naming the server, and errors are asked again", async () => {
  const trainer = apiAs(await addUser("trainer"));
  const { id, server, read, finish } = await begin([rules(6)], {}, {}, trainer);
  await server.down();
  const finished = finish();
  await vi.waitUntil(async () => (await read()).progress.status === "paused", 20_000);
  expect((await read()).progress.message).toMatch(/cannot be reached/);
  expect(JSON.stringify(await read())).not.toContain("127.0.0.1");
  server.fail({ with: 400, when: (prompt) => prompt.includes("Rule 3 ") });
  await server.up();
  expect((await finished).tally.summarization.states).toEqual({ passed: 5, error: 1 });
  expect(JSON.stringify(await trainer.synthesis.pairs({ id }))).not.toContain("127.0.0.1");
  server.heal();
  await trainer.synthesis.resume({ id });
  expect(await finish()).toMatchObject({ accepted: 6, progress: { status: "completed", done: 6 } });
});

test("a job does not go on with other weights", async () => {
  const { server, finish, sent } = await begin([rules(3)]);
  server.changeIdentity();
  expect((await finish()).progress).toMatchObject({
    status: "failed",
    message: expect.stringMatching(/other weights/),
  });
  expect(sent()).toEqual([]);
});

test("a separate judge sees the chunk, and a trial estimates the whole job", async () => {
  const { asked } = await begin([rules(50)]);
  const judge = await servedModel({ reply: writeAndPass, record: true });
  const { id } = await operator.synthesis.startTrial({ ...asked, judge: judge.model.name });
  await attend(id);
  expect((await operator.synthesis.get({ id })).estimate).toMatchObject({ pairs: 50, calls: 100 });
  expect(judge.server.requests.prompts.filter(passageIn).map(isJudging)).toEqual(Array(5).fill(true));
  expect((await refusalOf(operator.synthesis.export({ id }))).code).toBe("not_found");
});

test("reviews change what is read and the counts, and pages follow one another", async () => {
  const { id, finish, read } = await begin(
    [rules(3)],
    {},
    { categories: ["completion"], generator: undefined },
  );
  await finish();
  const { pairs, next } = await operator.synthesis.pairs({ id, limit: 2 });
  expect((await operator.synthesis.pairs({ id, after: next })).pairs).toHaveLength(1);
  await operator.synthesis.review({ id, pair: pairs[0].id, decision: "accept", answer: "Mended." });
  await operator.synthesis.review({ id, pair: pairs[1].id, decision: "reject" });
  expect((await read()).tally.completion.states).toEqual({ passed: 1, edited: 1, rejected: 1 });
  expect((await accepted(id)).map(({ answer }) => answer === "Mended.")).toEqual([true, false]);
  await operator.synthesis.remove({ id });
  expect(await accepted(id)).toEqual([]);
});

test("after the process is killed, nothing stored is lost or asked again", async () => {
  const { id, corpus, read, finish, sent } = await begin([rules(600)], {
    dialect: "llama.cpp",
    slots: 8,
    latencyMs: 15,
  });
  const child = spawn(
    process.execPath,
    ["--import", "tsx", "scripts/cli/main.ts", "synthesize", "--resume", id],
    { stdio: "ignore" },
  );
  onTestFinished(() => void child.kill());
  await vi.waitUntil(async () => (await read()).accepted >= 50, 50_000);
  child.kill("SIGKILL");
  await once(child, "exit");
  const before = await accepted(id);
  const askedBefore = sent().length;
  expect(before.length).toBeLessThan(600);

  expect(await finish()).toMatchObject({ accepted: 600, progress: { done: 600 } });
  const after = await accepted(id);
  expect(after.map(({ chunkId }) => chunkId).sort()).toEqual(corpus.chunkIds.toSorted());
  expect(after).toEqual(expect.arrayContaining(before));
  const askedAgain = new Set(sent().slice(askedBefore).map(passageIn));
  expect(before.filter(({ answer }) => askedAgain.has(answer))).toEqual([]);
});

test("a document that is reserved before the job's next turn is not sent", async () => {
  const { corpus, finish, sent } = await begin([rules(2), rules(2, "examiner")]);
  await operator.corpora.reserve({ id: corpus.id, documents: [corpus.documentIds[1]] });
  expect((await finish()).accepted).toBe(2);
  expect(sent().join()).not.toContain("examiner");
});
