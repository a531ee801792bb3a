import fs from "node:fs";
import path from "node:path";
import { eq, sql } from "drizzle-orm";
import { parse, stringify } from "yaml";
import { db } from "@/db/client";
import { only } from "@/db/rows";
import { runOutcomes, runs } from "@/db/schema/evaluations";
import { jobs } from "@/db/schema/jobs";
import { models } from "@/db/schema/models";
import { scratchFolder } from "@/e2e/support/scratch";
import { programPath } from "@/lib/platform/program";
import type { Portal } from "./portal";
import { withInstantServer } from "./servers";

export const TASKS = Array.from({ length: 12 }, (_, number) => `exam_${number + 1}`);
const ORIGINALS = ["first", "second"];
const COPIES = 29;

/** Evaluates two models that answer differently on twelve tasks, each of them all of MMLU. */
export async function evaluateOriginals(portal: Portal, data: string): Promise<void> {
  const mmlu = parse(fs.readFileSync(programPath("tasks", "mmlu.yaml"), "utf8"));
  const folder = scratchFolder();
  const tasks = TASKS.flatMap((task) => {
    const file = path.join(folder, `${task}.yaml`);
    fs.writeFileSync(file, stringify({ ...mmlu, task, task_alias: task }));
    return ["--task", file];
  });
  const names = ORIGINALS.flatMap((name) => ["--model", name]);
  await withInstantServer(
    ({ url }) => portal.cli("eval", "--url", url, ...names, ...tasks, "--data", path.join(data, "mmlu")),
    { models: ORIGINALS, modelsDiffer: true },
  );
}

async function copyModel({ id, ...model }: typeof models.$inferSelect, name: string): Promise<void> {
  const originals = await db().select().from(runs).where(eq(runs.modelId, id));
  const { id: _, ...job } = only(
    await db()
      .select()
      .from(jobs)
      .where(eq(jobs.id, only(originals).evaluationId)),
  );
  const evaluationId = only(await db().insert(jobs).values(job).returning()).id;
  const modelId = only(
    await db()
      .insert(models)
      .values({ ...model, name })
      .returning(),
  ).id;
  for (const { id: from, ...run } of originals) {
    const runId = only(
      await db()
        .insert(runs)
        .values({ ...run, modelId, evaluationId })
        .returning(),
    ).id;
    const outcomes = only(await db().select().from(runOutcomes).where(eq(runOutcomes.runId, from)));
    await db()
      .insert(runOutcomes)
      .values({ ...outcomes, runId });
    await db().execute(sql`
      insert into answers (run_id, position, variant, state, answer, shots_used, reply, metrics, problem)
      select ${runId}, position, variant, state, answer, shots_used, reply, metrics, problem
      from answers where run_id = ${from}`);
  }
}

/** Stores the same results for further models, since asking ten million questions would take half an hour. */
export async function copyResults(): Promise<void> {
  const originals = await db().select().from(models);
  for (let copy = 1; copy <= COPIES; copy++) {
    await Promise.all(originals.map((model) => copyModel(model, `${model.name}-${copy}`)));
  }
  await db().execute(sql`vacuum analyze`);
  await db().execute(sql`checkpoint`);
}
