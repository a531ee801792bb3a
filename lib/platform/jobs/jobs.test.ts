import { eq } from "drizzle-orm";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { db } from "@/db/client";
import { jobs } from "@/db/schema/jobs";
import { withInstallation } from "@/e2e/support/installation";
import { OPERATOR } from "@/lib/core/access/actor";
import { Refusal } from "@/lib/core/errors";
import { attendJob } from "./attend";
import { cancelJob, resumeJob, startJob } from "./lifecycle";
import { startWorker } from "./worker";

withInstallation();

const steps = new Map();
const kinds = {
  scripted: async () => ({
    plan: async () => ({ batches: [{ key: "only", resource: "shared" }] }),
    step: async (_, context) => steps.get(context.job.input)(context),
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
