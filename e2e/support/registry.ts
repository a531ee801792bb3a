import { eq } from "drizzle-orm";
import { expect, onTestFinished } from "vitest";
import { db } from "@/db/client";
import { auditLog } from "@/db/schema/audit-log";
import { startModelServer } from "@/e2e/servers/model-server";
import { evaluate, operator } from "./evaluating";
import { sums, writeExam } from "./exam";

/** A test server that stops with the test. Its model's name is its own, unless `models` says otherwise. */
export async function serve(options = {}) {
  const server = await startModelServer({ models: [`model-${crypto.randomUUID()}`], ...options });
  onTestFinished(server.close);
  return server;
}

export async function register(options = {}) {
  const server = await serve(options);
  const { id } = await operator.servers.add({ url: server.url, apiKey: options.apiKey });
  return { ...server, id, replica: { serverId: id, servedName: server.model } };
}

export async function giveResults(model) {
  const tasks = [{ file: writeExam({ rows: sums(3) }).file }];
  const evaluation = await evaluate({ models: [model.id], tasks, clearedUrls: model.urls });
  expect(evaluation.runs).toHaveLength(1);
  return evaluation;
}

export function auditOf({ id }) {
  return db().select().from(auditLog).where(eq(auditLog.objectId, id)).orderBy(auditLog.id);
}

export const actionsOn = async (object) => (await auditOf(object)).map(({ action }) => action);

/** What a call was refused with. A call that succeeds fails the test. */
export const refusalOf = (call) =>
  call.then(
    () => expect.unreachable("It was not refused."),
    (error) => error,
  );
