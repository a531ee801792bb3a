import { eq } from "drizzle-orm";
import { type Database, db } from "@/db/client";
import { insertAll } from "@/db/rows";
import { examDrafts, taskBuilds } from "@/db/schema/task-building";
import { Refusal } from "@/lib/core/errors";
import type { Cited } from "@/lib/core/task-building/forms";
import { recordAudit } from "@/lib/platform/audit";
import { storeJobResult } from "@/lib/platform/jobs/lifecycle";
import { tallyWriting } from "./briefs";
import { chooseWritten } from "./choose-written";
import { type Build, findBuild } from "./find-build";
import { storeQuestions } from "./store-questions";

function finish({ id }: Build, made: number, store: (tx: Database, build: Build) => Promise<unknown>) {
  return db().transaction(async (tx) => {
    const build = await findBuild(id, tx);
    if (build.made !== null) return;
    if (!(await storeJobResult(tx, id, { made }))) throw new Refusal("conflict", "The build was cancelled.");
    await store(tx, build);
    await tx.update(taskBuilds).set({ made }).where(eq(taskBuilds.id, id));
    const entry = { action: "task-build.store", object: { id, name: build.name }, details: { made } };
    await recordAudit(tx, { kind: "other", name: build.createdBy }, entry);
  });
}

export const finishWith = (build: Build, items: Cited[]) =>
  finish(build, items.length, (tx, locked) => storeQuestions(tx, locked, items));

async function nothingToKeep({ id }: Build): Promise<Refusal> {
  const { tried, passed, rejections } = await tallyWriting(id);
  const cause = rejections[0] ? ` The commonest fault: ${rejections[0].reason}.` : "";
  return new Refusal(
    "unavailable",
    `Only ${passed} of ${tried} questions passed, too few for a balanced task.${cause} If the server was at fault, resume. Otherwise delete this build, and choose larger, instruction-tuned models or more documents.`,
  );
}

/** Keeps a balanced choice of what passed: as the task, or as drafts for a person to approve. */
export async function finishWritten(build: Build): Promise<void> {
  const { pairs, questions } = await chooseWritten(build);
  if (pairs.length > 0) return finishWith(build, pairs);
  if (questions.length === 0) throw await nothingToKeep(build);
  const drafts = questions.map(({ verdict, ...question }, at) => ({
    buildId: build.id,
    number: at + 1,
    question,
    verdict,
  }));
  await finish(build, drafts.length, (tx) => insertAll(tx, examDrafts, drafts));
}
