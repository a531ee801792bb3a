import { eq } from "drizzle-orm";
import { db } from "@/db/client";
import { insertAll } from "@/db/rows";
import { buildBriefs, buildDocuments, taskBuilds } from "@/db/schema/task-building";
import { Refusal } from "@/lib/core/errors";
import { seededRandom } from "@/lib/core/stats/random";
import { balancePairs } from "@/lib/core/task-building/balance";
import { type Brief, planBriefs } from "@/lib/core/task-building/briefs";
import { maskTerms } from "@/lib/core/task-building/masked-terms";
import { pairSentences } from "@/lib/core/task-building/next-sentences";
import { readParagraphs } from "@/lib/core/task-building/prose";
import { countWords } from "@/lib/core/task-building/words";
import { loadAuthors } from "@/lib/features/synthesis";
import type { JobKind, StepContext } from "@/lib/platform/jobs/job-kind";
import { ofBuild, quotasFor, showProgress } from "./briefs";
import { stillWanted } from "./choose-written";
import { type Build, findBuild } from "./find-build";
import { finishWith, finishWritten } from "./finish-build";
import { readSources } from "./read-sources";
import { writeQuestions } from "./write-questions";

/** For each question wanted: pairs to choose from, and briefs for a generator that fails most of them. */
const [PAIRS, BRIEFS] = [3, 6];
const MAX_TOKENS = 300;

function tooLittleProse({ corpusName, reservedOnly }: Build): Refusal {
  const [documents, fix] = reservedOnly ? ["reserved documents", "Reserve"] : ["documents", "Add"];
  return new Refusal(
    "invalid",
    `The ${documents} of ${corpusName} have too little English prose for this form. ${fix} more documents, and resume.`,
  );
}

/** Reads the sources, and notes them with the build. */
async function readProse(build: Build, { report }: StepContext) {
  report({ stage: "Reading the documents" });
  const { passages, documents } = await readSources(build);
  const counts = countWords(passages.map(({ text }) => text));
  await db().transaction(async (tx) => {
    await tx
      .update(taskBuilds)
      .set({ wordCounts: [...counts] })
      .where(eq(taskBuilds.id, build.id));
    await tx.delete(buildDocuments).where(eq(buildDocuments.buildId, build.id));
    const rows = documents.map((document) => ({ ...document, buildId: build.id }));
    await insertAll(tx, buildDocuments, rows);
  });
  return { paragraphs: readParagraphs(passages), counts, random: seededRandom(build.seed) };
}

async function cutFromText(build: Build, context: StepContext): Promise<void> {
  const { paragraphs, counts, random } = await readProse(build, context);
  const { size } = build;
  const items =
    build.form === "mr"
      ? maskTerms(paragraphs, size, random)
      : balancePairs(pairSentences(paragraphs, PAIRS * size, random), size, counts, random);
  if (items.length === 0) throw tooLittleProse(build);
  await finishWith(build, items);
}

async function planWriting(build: Build, form: Brief["form"], context: StepContext) {
  const { paragraphs, random } = await readProse(build, context);
  const briefs = planBriefs(form, paragraphs, BRIEFS * build.size, random);
  const quotas = quotasFor(build, build.size);
  if (briefs.length < quotas.length) throw tooLittleProse(build);
  const { freezeAuthors } = await loadAuthors();
  const { generator, judge, resource } = await freezeAuthors(build, context);
  const rows = briefs.map((brief, position) => ({
    buildId: build.id,
    position,
    pool: position % quotas.length,
    brief,
  }));
  await db().transaction(async (tx) => {
    await tx.update(taskBuilds).set({ generator, judge }).where(eq(taskBuilds.id, build.id));
    await tx.delete(buildBriefs).where(ofBuild(build.id));
    await insertAll(tx, buildBriefs, rows);
  });
  return {
    batches: [{ key: "write", resource }],
    stage: { stage: "Writing questions", unit: "questions" },
  };
}

export const buildJob: JobKind = {
  async plan(context) {
    const build = await findBuild(context.job.id);
    if (build.form !== "mr" && build.form !== "nsr") return planWriting(build, build.form, context);
    if (build.made === null) await cutFromText(build, context);
    return { batches: [], stage: { stage: "Done" } };
  },

  async step(_, context) {
    const build = await findBuild(context.job.id);
    const { generator, judge, made, clearedUrls: alsoCleared } = build;
    if (!generator || !judge || made !== null) return "finished";
    const usage = { calls: 0, promptTokens: 0, replyTokens: 0, seconds: 0 };
    const casting = { generator, judge, usage, maxTokens: MAX_TOKENS, closeHold: { alsoCleared } };
    const { withAuthors } = await loadAuthors();
    const wanted = await stillWanted(build);
    const more = wanted.reduce((a, b) => a + b);
    await showProgress(db(), build, more);
    const outcome =
      more > 0
        ? await withAuthors(casting, context, (team) => writeQuestions(build, wanted, team, context))
        : "finished";
    if (outcome === "finished") await finishWritten(build);
    return outcome;
  },
};
