import { and, count, eq } from "drizzle-orm";
import { z } from "zod";
import { type Database, db } from "@/db/client";
import { examDrafts, taskBuilds } from "@/db/schema/task-building";
import { type Actor, nameOf } from "@/lib/core/access/actor";
import { Refusal } from "@/lib/core/errors";
import { rankSuspects } from "@/lib/core/review/rank";
import { seededRandom } from "@/lib/core/stats/random";
import { DRAFT_STATES, type DraftState } from "@/lib/core/task-building/drafts";
import { optionsProblem } from "@/lib/core/task-building/exam-question";
import { spreadKeys } from "@/lib/core/task-building/forms";
import { findOwnDataset, latestVersion, revealQuestions } from "@/lib/features/datasets";
import { recordAudit } from "@/lib/platform/audit";
import { operation } from "@/lib/platform/operation";
import { type Build, findBuild, summarizeBuild } from "./find-build";
import { byBuild, DRAFTS_PER_PAGE, draftPage, draftWording } from "./schemas";
import { readItems, storeQuestions } from "./store-questions";

const ofBuild = (id: string) => eq(examDrafts.buildId, id);

export async function countDrafts(id: string): Promise<Record<DraftState, number>> {
  const { state } = examDrafts;
  const counts = await db()
    .select({ state, drafts: count() })
    .from(examDrafts)
    .where(ofBuild(id))
    .groupBy(state);
  const of = (wanted: DraftState) => [wanted, counts.find((row) => row.state === wanted)?.drafts ?? 0];
  return Object.fromEntries(DRAFT_STATES.map(of));
}

/** How many drafts for this dataset wait for a reviewer; null if it is no drafted exam. */
export async function waitingDrafts(datasetId: string): Promise<{ build: string; waiting: number } | null> {
  const exam = and(eq(taskBuilds.datasetId, datasetId), eq(taskBuilds.form, "exam"));
  const [build] = await db()
    .select({ id: taskBuilds.id, name: taskBuilds.name })
    .from(taskBuilds)
    .where(exam);
  return build ? { build: build.name, waiting: (await countDrafts(build.id)).waiting } : null;
}

/** Drafts belong to all evaluators, until the dataset that they go into is handed to one. */
async function lockAsOwner(tx: Database, actor: Actor, nameOrId: string): Promise<Build> {
  const build = await findBuild(nameOrId, tx);
  if (build.datasetId) await findOwnDataset(actor, build.datasetId, tx);
  return build;
}

export const drafts = operation("close-hold:read")
  .route({ method: "GET", path: "/task-builds/{id}/drafts", summary: "Read a page of an exam's drafts" })
  .input(
    byBuild.extend({ state: z.enum(DRAFT_STATES).default("waiting"), offset: z.int32().min(0).default(0) }),
  )
  .output(draftPage)
  .handler(async ({ input: { id, state, offset }, context: { actor } }) => {
    const build = await findBuild(id);
    const all = await db().select().from(examDrafts).where(ofBuild(build.id)).orderBy(examDrafts.number);
    const page = all.filter((draft) => draft.state === state).slice(offset, offset + DRAFTS_PER_PAGE);
    const details = { through: "review", task: build.name, rows: page.length };
    if (build.dataset) await revealQuestions(actor, build.dataset, "view", details);
    else
      await recordAudit(db(), actor, {
        action: "task-build.view",
        object: { id: build.id, name: build.name },
        details,
      });
    const questions = all
      .filter((draft) => draft.state !== "rejected")
      .map(({ number, question: { stem, choices, answer } }) => ({
        ...{ position: number - 1, stem, options: choices },
        ...{ keys: [answer], answers: choices.slice(answer, answer + 1) },
      }));
    const suspects = new Map(
      rankSuspects(questions, []).map(({ position, reasons }) => [position + 1, reasons]),
    );
    return {
      build: summarizeBuild(build),
      counts: await countDrafts(build.id),
      drafts: page.map(({ question, ...draft }) => ({
        ...{ ...draft, ...question, reasons: suspects.get(draft.number) ?? [] },
        source: question.passage.source,
        passage: question.passage.text,
      })),
    };
  });

export const decide = operation("tasks:manage")
  .route({
    method: "PUT",
    path: "/task-builds/{id}/drafts/{number}",
    summary: "Approve, correct or reject a draft, or take that back",
  })
  .input(
    byBuild.extend({
      number: z.int32(),
      state: z.enum(DRAFT_STATES).exclude(["added"]),
      corrected: draftWording.optional(),
    }),
  )
  .output(z.object({ number: z.int() }))
  .handler(({ input: { id, number, state, corrected }, context: { actor } }) =>
    db().transaction(async (tx) => {
      const build = await lockAsOwner(tx, actor, id);
      const itself = and(ofBuild(build.id), eq(examDrafts.number, number));
      const [draft] = await tx.select().from(examDrafts).where(itself);
      if (!draft) throw new Refusal("not_found", `"${build.name}" has no draft ${number}.`);
      if (draft.state === "added")
        throw new Refusal(
          "conflict",
          "That draft is in the task already. Fix or retire it in the task's review queue.",
        );
      const problem = corrected && optionsProblem(corrected.choices);
      if (problem) throw new Refusal("invalid", problem);
      const reviewer = state === "waiting" ? null : nameOf(actor);
      await tx
        .update(examDrafts)
        .set({ state, reviewer, question: { ...draft.question, ...corrected } })
        .where(itself);
      const details = { draft: number, state, corrected: corrected !== undefined };
      await recordAudit(tx, actor, {
        action: "review.draft",
        object: { id: build.id, name: build.name },
        details,
      });
      return { number };
    }),
  );

export const addApproved = operation("tasks:manage")
  .route({
    method: "POST",
    path: "/task-builds/{id}/versions",
    summary: "Add the approved drafts to the exam's task, as one new version",
    successStatus: 201,
  })
  .input(byBuild)
  .output(z.object({ version: z.int(), added: z.int() }))
  .handler(({ input, context: { actor } }) =>
    db().transaction(async (tx) => {
      const build = await lockAsOwner(tx, actor, input.id);
      const approved = await tx
        .update(examDrafts)
        .set({ state: "added" })
        .where(and(ofBuild(build.id), eq(examDrafts.state, "approved")))
        .returning();
      if (approved.length === 0) throw new Refusal("invalid", "No approved draft waits to be added.");
      const data = build.datasetId ? await latestVersion(build.name, tx) : undefined;
      const earlier = data ? await readItems(tx, build, data.version) : [];
      // Reviewers have rejected and rekeyed some, so the keys are spread again.
      const questions = spreadKeys(
        approved.sort((a, b) => a.number - b.number).map(({ question }) => question),
        earlier.flatMap((item) => ("answer" in item ? item.answer : [])),
        seededRandom(build.seed),
      );
      const { number: version, datasetId } = await storeQuestions(tx, build, questions);
      const details = { version, drafts: approved.map(({ number }) => number) };
      await recordAudit(tx, actor, {
        action: "review.add-drafts",
        object: { id: datasetId, name: build.name },
        details,
      });
      return { version, added: approved.length };
    }),
  );
