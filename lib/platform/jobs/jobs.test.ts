import { once } from "node:events";
import { eq, sql } from "drizzle-orm";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { db } from "@/db/client";
import { jobBatches, jobs } from "@/db/schema/jobs";
import { withInstallation } from "@/e2e/support/installation";
import { OPERATOR } from "@/lib/core/access/actor";
import { Refusal } from "@/lib/core/errors";
import { attendJob } from "./attend";
import { cancelJob, childJob, resumeJob, startJob } from "./lifecycle";
import { startWorker } from "./worker";

withInstallation();

const steps = new Map();
const cleanUps = new Map();
const kinds = {
  scripted: async () => ({
    plan: async () => ({ batches: [{ key: "only", resource: "shared" }] }),
    step: async (_, context) => steps.get(context.job.input)(context),
    cleanUp: async (job) => cleanUps.get(job.input)?.(job),
  }),
};

let worker;
beforeAll(async () => {
  worker = await startWorker(kinds);
});
afterAll(() => worker.stop());

async function start(name, step, attendsJobs = false) {
  steps.set(name, step);
  return (await db().transaction((tx) => startJob(tx, { actor: OPERATOR, attendsJobs }, "scripted", name)))
    .id;
}
const read = async (id) => (await db().select().from(jobs).where(eq(jobs.id, id)))[0];
const reaches = (id, status) => vi.waitFor(async () => expect((await read(id)).status).toBe(status), 30_000);

test("a short job gets its turn on a resource while a long one is still going", async () => {
  let over = false;
  const long = await start("long", async () => (over ? "finished" : "more"));
  await reaches(long, "running");
  await reaches(await start("short", async () => "finished"), "completed");
  expect((await read(long)).status).toBe("running");
  over = true;
  await reaches(long, "completed");
});

test("a paused job shows its reason and goes on by itself", async () => {
  let back = false;
  const id = await start("paused", async () => (back ? "finished" : { paused: "The server is away." }));
  await reaches(id, "paused");
  expect((await read(id)).message).toBe("The server is away.");
  back = true;
  await reaches(id, "completed");
  expect((await read(id)).message).toBeNull();
});

test("a refusal fails the job with its message", async () => {
  const id = await start("refused", () => Promise.reject(new Refusal("invalid", "No such column.")));
  await reaches(id, "failed");
  expect(await read(id)).toMatchObject({ message: "No such column.", failureCode: "invalid" });
});

test("cancelling aborts the step, and resuming runs it again", async () => {
  const began = vi.fn();
  const id = await start("cancelled", ({ signal }) => {
    began();
    if (began.mock.calls.length > 1) return "finished";
    return new Promise((_, reject) => signal.addEventListener("abort", reject));
  });
  await vi.waitFor(() => expect(began).toHaveBeenCalled(), 30_000);
  expect(await cancelJob(db(), id)).toBe(true);
  await db().transaction((tx) => resumeJob(tx, { actor: OPERATOR }, id, []));
  await reaches(id, "completed");
  expect(began).toHaveBeenCalledTimes(2);
});

test("a command runs its own job, and a worker adopts one whose command is gone", async () => {
  const attended = await start("attended", async () => "finished", true);
  await attendJob(kinds, attended, new AbortController().signal);
  expect(await read(attended)).toMatchObject({ status: "completed", attended: true });

  const orphan = await start("orphan", async () => "finished", true);
  await reaches(orphan, "completed");
  expect((await read(orphan)).attended).toBe(false);
});

test.each([false, true])(
  "a job that waits shows as running, and a cancel cleans up at once (attended: %s)",
  async (attended) => {
    const name = `waiting ${attended}`;
    const step = vi.fn(({ report }) => {
      report({ stage: "Queued on the cluster" });
      return { againInSeconds: 600 };
    });
    const cleanUp = vi.fn();
    cleanUps.set(name, cleanUp);
    const id = await start(name, step, attended);
    const attending = attended && attendJob(kinds, id, new AbortController().signal);
    await vi.waitFor(
      async () => expect(await read(id)).toMatchObject({ status: "running", stage: "Queued on the cluster" }),
      30_000,
    );
    await cancelJob(db(), id);
    await attending;
    await vi.waitFor(async () => expect((await read(id)).cleanUpAt).toBeNull(), 30_000);
    expect([step.mock.calls.length, cleanUp.mock.calls.length]).toEqual([1, 1]);
  },
);

test("the clean-up after a failure is tried until it works", async () => {
  const cleanUp = vi.fn().mockRejectedValueOnce(new Error("away"));
  cleanUps.set("failing", cleanUp);
  await start("failing", () => Promise.reject(new Refusal("invalid", "No.")));
  await vi.waitFor(() => expect(cleanUp).toHaveBeenCalledTimes(2), 30_000);
});

test("a step starts another job once, a command runs both, and cancelling one ends the other", async () => {
  const begin = (name) =>
    vi.fn((tx, starter) => startJob(tx, { actor: OPERATOR, ...starter }, "scripted", name));
  const [quick, endless] = [begin("quick"), begin("endless")];
  steps.set("quick", () => "finished").set("endless", () => ({ againInSeconds: 600 }));
  let second;
  async function step({ job }) {
    if ((await childJob(job, "first", quick)).status === "completed")
      second = await childJob(job, "second", endless);
    return { againInSeconds: 0.05 };
  }
  const id = await start("parent", step, true);
  const attending = attendJob(kinds, id, new AbortController().signal);
  await vi.waitFor(() => expect(second?.status).toBe("running"), 30_000);
  await cancelJob(db(), id);
  await attending;
  expect([quick.mock.calls.length, endless.mock.calls.length]).toEqual([1, 1]);
  expect(await read(second.id)).toMatchObject({ status: "cancelled", attended: true });
});

test("a split batch goes on whole after its parts, which are dealt what finished parts leave", async () => {
  const seen = [];
  const id = await start(
    "split",
    async ({ part }) => {
      seen.push(part ? `${part.index}: ${part.deal(["a", "b", "c", "d"]).join("")}` : "whole");
      if (!part) return seen.length === 1 ? { parts: 2 } : "finished";
      if (part.index === 0) return seen.includes("1: bd") ? "finished" : { againInSeconds: 0 };
      return seen.includes("1: abcd") ? "finished" : { againInSeconds: 0 };
    },
    true,
  );
  await attendJob(kinds, id, new AbortController().signal);
  expect([...new Set(seen)].sort()).toEqual(["0: ac", "1: abcd", "1: bd", "whole"]);
  expect([seen.at(-1), (await read(id)).status]).toEqual(["whole", "completed"]);
});

test("a step that loses its lock is stopped and run again", async () => {
  const began = vi.fn();
  const id = await start("unlocked", async ({ signal }) => {
    began();
    if (began.mock.calls.length > 1) return "finished";
    await db().execute(sql`select pg_terminate_backend(pid) from pg_locks
      where locktype = 'advisory' and database = (select oid from pg_database where datname = current_database())
        and (classid::bigint << 32 | objid::bigint) = hashtextextended(${`batch ${id} only`}, 0)`);
    await once(signal, "abort");
    return "more";
  });
  await reaches(id, "completed");
  expect(began).toHaveBeenCalledTimes(2);
});

test("a full disk pauses a job, and does not count towards failing it", async () => {
  const full = new Error("A query failed", {
    cause: Object.assign(new Error("No space"), { code: "53100" }),
  });
  const id = await start("full", () => Promise.reject(full));
  await reaches(id, "paused");
  expect((await read(id)).message).toMatch(/disk .* is full/);
  expect(await db().$count(jobBatches, sql`job_id = ${id} and crashes > 0`)).toBe(0);
  await cancelJob(db(), id);
});
