import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { connection } from "@/db/client";
import { operator } from "@/e2e/support/evaluating";
import { signInWithPassword } from "@/lib/features/accounts";
import { readSettings } from "@/lib/features/settings";
import { jobKinds } from "@/lib/job-kinds";
import { startWorker } from "@/lib/platform/jobs/worker";
import { decrypt } from "@/lib/platform/secrets";
import { serveRest } from "@/lib/web/rest";
import { bodyOf, STAND_INS } from "./recording";
import { contentOf, open, RELEASES, storedRelease } from "./stored";

/** Its rows last only seconds. */
const MAY_BE_EMPTY = ["server_shares"];

describe.each(RELEASES)("what release %s stored", (version) => {
  test("keeps every row, and reads as it did then", async () => {
    const { place, token, email, password, reads } = await storedRelease(version);
    const before = await contentOf(place.DATABASE_URL);
    await open(place);
    const after = await contentOf(place.DATABASE_URL);
    const { __drizzle_migrations: migrations, ...tables } = before.tables;
    expect(after.tables.__drizzle_migrations).toEqual(expect.arrayContaining(migrations));
    for (const [name, rows] of Object.entries(tables)) {
      if (!MAY_BE_EMPTY.includes(name)) expect(rows.length, name).toBeGreaterThan(0);
      expect(after.tables[name], name).toMatchObject(rows);
    }
    expect(after.sequences).toMatchObject(before.sequences);

    for (const [route, body] of Object.entries(reads)) {
      const headers = { authorization: `Bearer ${token}` };
      const reply = await serveRest(new Request(`${STAND_INS.portal}/api/v1${route}`, { headers }));
      expect.soft({ body: await bodyOf(reply) }, route).toMatchObject({ body });
    }
    expect(decrypt((await readSettings()).provider.encryptedSecret)).toBe("the secret of the test provider");
    const arrival = { address: null, noticeAccepted: false };
    expect(await signInWithPassword({ email, password }, arrival)).toBeTypeOf("string");
  });

  test.each(["its message in the queue", "no message left"])(
    "finishes its evaluation with the stored key, and %s",
    async (queue) => {
      const { place, server, unfinished: id } = await storedRelease(version);
      await open(place);
      if (queue === "no message left") await connection().pool`delete from pgboss.job`;
      const [{ done, total }] = (await operator.evaluations.get({ id })).runs;
      expect([done, total]).toEqual([6, 11]);
      const worker = await startWorker(jobKinds);
      while ((await operator.evaluations.get({ id })).status.match(/paused|running/)) await sleep(50);
      await worker.stop();
      expect(await operator.evaluations.get({ id })).toMatchObject({
        status: "completed",
        runs: [{ done: 11, score: { value: 9 / 11 } }],
      });
      expect(server.requests.prompts.filter((prompt) => prompt.includes("plus 10"))).toHaveLength(5);
    },
  );
});
