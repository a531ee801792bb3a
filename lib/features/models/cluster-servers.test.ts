import { and, eq } from "drizzle-orm";
import { expect, test } from "vitest";
import { db } from "@/db/client";
import { jobs } from "@/db/schema/jobs";
import { servers } from "@/db/schema/models";
import { newModel, newTask } from "@/e2e/support/boards";
import { apiAs, operator } from "@/e2e/support/evaluating";
import { addUser, withInstallation } from "@/e2e/support/installation";
import { chatRow } from "@/e2e/support/short-exam";
import { setOfRows } from "@/e2e/support/training-data";
import { isLiveJob } from "@/lib/platform/jobs/lifecycle";
import { adoptClusterModel } from "./cluster-servers";
import { readModel } from "./index";

withInstallation();

/** Registers a model's weights again, as a new serving job would, now with a parent. */
async function serveAgain(model, parent) {
  const weights = `checksum of ${model.id}`;
  await db().update(servers).set({ weights }).where(eq(servers.url, model.urls[0]));
  const [server] = await db()
    .insert(servers)
    .values({ url: `${model.urls[0]}/again`, weights })
    .returning();
  const { profile, fingerprint, name, ownerId, reference } = await readModel(model.id);
  const wanted = { name, ownerId, reference, kind: "fine-tuned", parentId: parent.id };
  return db().transaction((tx) =>
    adoptClusterModel(tx, { server, servedName: name, profile, fingerprint }, wanted),
  );
}

test("weights that return with a parent have their earlier scores checked against its training data", async () => {
  const [parent, model] = [await newModel(5), await newModel(5)];
  const set = await setOfRows(apiAs(await addUser("trainer")), [chatRow("Describe mud.")]);
  await operator.lineage.declare({ id: parent.id, setIds: [set.id] });
  await model.run(newTask());
  expect((await serveAgain(model, parent)).id).toBe(model.id);
  expect(await db().$count(jobs, and(eq(jobs.kind, "check-overlaps"), isLiveJob))).toBe(1);
});

test("weights cannot return as the child of their own descendant", async () => {
  const [model, child] = [await newModel(5), await newModel(5)];
  await operator.models.update({ id: child.id, kind: "fine-tuned", parentId: model.id });
  await expect(serveAgain(model, child)).rejects.toThrow("cannot descend from itself");
});
