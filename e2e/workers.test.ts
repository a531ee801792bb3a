import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import path from "node:path";
import { Readable } from "node:stream";
import { createRouterClient } from "@orpc/server";
import { sql } from "drizzle-orm";
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { db } from "@/db/client";
import { OPERATOR } from "@/lib/core/access/actor";
import { countWorkers } from "@/lib/platform/jobs/queue";
import { router } from "@/lib/router";
import { startModelServer } from "./servers/model-server";
import { passageIn, writeAndPass } from "./servers/pair-writer";
import { LAUNCHER } from "./support/built-product";
import { addCorpus } from "./support/corpus";
import { samplesOf } from "./support/evaluating";
import { solveSum, sums, writeExam } from "./support/exam";
import { callerFor, withInstallation } from "./support/installation";

const { home } = withInstallation();
const api = createRouterClient(router, { context: callerFor(OPERATOR) });
const SLOW = { timeout: 50_000, interval: 50 };

let workers;
beforeAll(async () => {
  const MILBENCH_SECRET = readFileSync(path.join(home, "secret"), "utf8").trim();
  workers = ["first", "second"].map((host) => {
    const env = { ...process.env, MILBENCH_SECRET, MILBENCH_HOME: path.join(home, host), PGAPPNAME: host };
    return spawn(process.execPath, [LAUNCHER, "worker"], { env, stdio: "ignore" });
  });
  await vi.waitFor(async () => expect(await countWorkers()).toBe(2), SLOW);
});
afterAll(() => Promise.all(workers.map((worker) => worker.kill() && once(worker, "exit"))));

async function replicated(count, options) {
  const name = `model-${crypto.randomUUID()}`;
  const serving = {
    models: [name],
    answer: solveSum,
    record: true,
    dialect: "llama.cpp",
    slots: 3,
    ...options,
  };
  const servers = await Promise.all(Array.from({ length: count }, () => startModelServer(serving)));
  for (const server of servers) onTestFinished(server.close);
  const { id } = await api.models.adopt({ url: servers[0].url, model: name });
  for (const { url } of servers.slice(1)) {
    const server = await api.servers.add({ url, name: url });
    await api.models.addReplica({ id, serverId: server.id, servedName: name });
  }
  for (const server of servers) server.setLatency(40);
  return { id, servers, request: { models: [id], clearedUrls: servers.map(({ url }) => url) } };
}

/** The most hosts that were seen, before the job ended, to work on its parts at the same moment. */
async function hostsSharing(jobId) {
  let most = 0;
  async function look() {
    const [{ hosts, status }] = await db().execute(sql`
      select (select status from jobs where id = ${jobId}), count(distinct application_name)::int as hosts
      from job_batches, pg_locks join pg_stat_activity using (pid)
      where job_id = ${jobId} and part_of is not null and locktype = 'advisory' and granted
        and (classid::bigint << 32 | objid::bigint) = hashtextextended('batch ' || job_id || ' ' || key, 0)`);
    most = Math.max(most, hosts);
    return status;
  }
  await expect.poll(look, SLOW).toBe("completed");
  return most;
}

const questionsTo = (server) => server.requests.prompts.filter((prompt) => prompt.includes("plus 10"));

test("two hosts share one evaluation: every replica works, within its limit, and prefixes keep to one", async () => {
  const { servers, request } = await replicated(4);
  const { id } = await api.evaluations.start({
    ...request,
    tasks: [{ file: writeExam({ rows: sums(720, 24) }).file }],
  });
  expect(await hostsSharing(id)).toBe(2);

  const { runs, results } = await api.evaluations.get({ id });
  expect(results[0]).toMatchObject({ value: 1, n: 720 });
  expect(await samplesOf(runs[0])).toHaveLength(720);
  expect(servers.flatMap(questionsTo)).toHaveLength(720);
  expect(servers.map(({ requests }) => requests.peak)).toEqual([3, 3, 3, 3]);
  const prefixes = servers.flatMap((server) => [
    ...new Set(questionsTo(server).map((prompt) => prompt.slice(0, 100))),
  ]);
  // An idle slot may help with the last few.
  expect(prefixes.length).toBeLessThan(24 * 1.5);
});

test("a small run ends while a large one on the same server has barely begun, and the server's limit holds", async () => {
  const { servers, request } = await replicated(1);
  const start = (name, size) =>
    api.evaluations.start({ ...request, tasks: [{ file: writeExam({ name, rows: sums(size) }).file }] });
  const large = await start("large", 2000);
  await expect.poll(() => questionsTo(servers[0]).length, SLOW).toBeGreaterThan(20);
  await hostsSharing((await start("small", 20)).id);
  const { status, progress } = await api.evaluations.get(large);
  await api.evaluations.cancel(large);
  expect([status, servers[0].requests.peak]).toEqual(["running", 3]);
  expect(progress.done).toBeLessThan(1000);
});

test("two hosts share one generation job, and meet its target exactly", async () => {
  const { id: generator, servers } = await replicated(2, { reply: writeAndPass, answer: undefined });
  const rules = Array.from(
    { length: 300 },
    (_, n) => `Rule ${n} says that the armorer inspects every rifle before issue.`,
  );
  const corpus = await addCorpus([rules.join("\n\n")]);
  const request = {
    name: "shared",
    corpus: corpus.name,
    generator,
    categories: ["summarization"],
    target: 201,
  };
  const { id } = await api.synthesis.start(request);
  expect(await hostsSharing(id)).toBe(2);
  const sent = servers.flatMap(({ requests }) => requests.prompts.filter(passageIn));
  expect(await api.synthesis.get({ id })).toMatchObject({ accepted: 201, usage: { calls: 402 } });
  expect([sent.length, ...servers.map(({ requests }) => requests.peak)]).toEqual([402, 3, 3]);
});

test("two hosts share the reading of one corpus", async () => {
  const { id } = await api.corpora.create({ name: "shared" });
  const text = (file) =>
    Buffer.from(
      Array.from({ length: 400 }, (_, n) => `Rule ${file * n} of part ${file}x${n} holds.`).join("\n\n"),
    );
  const files = Array.from({ length: 80 }, (_, n) => ({
    path: `${n}.txt`,
    size: text(n).length,
    stamp: "1",
  }));
  for (const { index, source } of (await api.corpora.offer({ id, files })).wanted) {
    await api.corpora.upload({
      id,
      source,
      offset: 0,
      content: { size: null, bytes: Readable.from([text(index)]) },
    });
  }
  expect(await hostsSharing((await api.corpora.read({ id })).jobId)).toBe(2);
  const stored = await db().execute(
    sql`select status, count(*)::int from corpus_documents where corpus_id = ${id} group by 1`,
  );
  expect([...stored]).toEqual([{ status: "ready", count: 80 }]);
});
