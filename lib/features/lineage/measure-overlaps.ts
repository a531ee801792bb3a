import { eq, inArray } from "drizzle-orm";
import { db } from "@/db/client";
import { datasetVersions } from "@/db/schema/datasets";
import { taskOverlaps } from "@/db/schema/lineage";
import { taskSources } from "@/db/schema/task-building";
import { taskVersions } from "@/db/schema/tasks";
import type { TaskDefinition } from "@/lib/core/harness/definition";
import { Columns, parseRow } from "@/lib/core/harness/fields";
import { compileRowFilter } from "@/lib/core/harness/row-filter";
import { QuestionIndex } from "@/lib/core/training-data/question-index";
import { questionsIn, shownColumns } from "@/lib/core/training-data/question-text";
import { quotedBy } from "@/lib/core/training-data/row-words";
import { type DatasetVersion, findVersion, readRows } from "@/lib/features/datasets";
import type { Working } from "@/lib/platform/jobs/job-kind";
import { countingDrawnOn } from "./documents";
import type { Pair } from "./marks";
import { describeVersion, visitRows } from "./training-rows";

type Task = { task: typeof taskVersions.$inferSelect; version: DatasetVersion };

/** Whether the task asks a row. Stored prompts cannot tell: those that no run uses are deleted. */
function askedBy({ rowFilter }: TaskDefinition, columns: string[]): (row: string) => boolean {
  if (!rowFilter) return () => true;
  const keeps = compileRowFilter(rowFilter, new Columns(columns));
  return (row) => keeps(parseRow(row, columns));
}

/** Each scored question is an owner of its own, so that they can be counted. `taskOf` leads back to its task. */
async function indexQuestions(tasks: Task[], { signal }: Working) {
  const index = new QuestionIndex();
  const taskOf: string[] = [];
  for (const { task, version } of tasks) {
    const { definition } = task;
    const split = version.splits.find(({ name }) => name === definition.scoredSplit);
    const shown = shownColumns(split?.columns ?? [], definition);
    const isAsked = askedBy(definition, split?.columns ?? []);
    for await (const rows of readRows(db(), version, definition.scoredSplit)) {
      signal.throwIfAborted();
      for (const row of rows.filter(isAsked)) {
        for (const question of questionsIn(row, shown)) index.add(taskOf.length, question);
        taskOf.push(task.id);
      }
    }
  }
  return { index, taskOf };
}

async function measureData(versionId: number, tasks: Task[], context: Working): Promise<void> {
  const stored = await findVersion(eq(datasetVersions.id, versionId));
  if (!stored) return;
  const { index, taskOf } = await indexQuestions(tasks, context);
  const quoted = new Set<number>();
  await visitRows(await describeVersion(stored), context, (row) => {
    for (const question of quotedBy(index, row)) quoted.add(question);
  });
  const countDrawnOn = await countingDrawnOn(versionId);
  for (const { task, version } of tasks) {
    const sources = await db().select().from(taskSources).where(eq(taskSources.datasetId, version.datasetId));
    const overlap = {
      questions: [...quoted].filter((question) => taskOf[question] === task.id).length,
      documents: countDrawnOn(sources),
    };
    await db()
      .insert(taskOverlaps)
      .values({ versionId, taskVersionId: task.id, ...overlap })
      .onConflictDoNothing();
  }
}

/** Reads each piece of training data once, against all the tasks that it is paired with. */
export async function measureOverlaps(pairs: Pair[], context: Working): Promise<void> {
  for (const versionId of new Set(pairs.map((pair) => pair.versionId))) {
    const wanted = pairs.filter((pair) => pair.versionId === versionId).map((pair) => pair.taskVersionId);
    const tasks = await db()
      .select({ task: taskVersions, version: datasetVersions })
      .from(taskVersions)
      .innerJoin(datasetVersions, eq(datasetVersions.id, taskVersions.datasetVersionId))
      .where(inArray(taskVersions.id, wanted));
    await measureData(versionId, tasks, context);
  }
}
