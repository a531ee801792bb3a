import { and, eq, isNull, max } from "drizzle-orm";
import { type Database, db } from "@/db/client";
import { only, storable } from "@/db/rows";
import { promptSets, taskVersions } from "@/db/schema/tasks";
import { Refusal } from "@/lib/core/errors";
import { createShapeTally } from "@/lib/core/scoring/shape";
import { sha256 } from "@/lib/core/text/sha256";
import type { StoredData } from "@/lib/features/datasets";
import { withLocks } from "@/lib/platform/locks";
import { buildQuestions, type Rendering } from "./build-questions";
import { loadData, type Working } from "./load-data";
import type { FrozenTask } from "./resolve-tasks";
import { createQuestionWriter } from "./stored-questions";

export type TaskVersion = typeof taskVersions.$inferSelect;
export type PromptSet = typeof promptSets.$inferSelect;

/** More subjects than this are names of rows rather than groups, and are not offered as a filter. */
const SUBJECTS_LISTED = 2000;

async function ensureVersion(tx: Database, { definition, source }: FrozenTask, { version }: StoredData) {
  const hash = sha256(JSON.stringify([definition, version.id, version.hash]));
  const [known] = await tx.select().from(taskVersions).where(eq(taskVersions.hash, hash));
  if (known) return known;
  const taskName = definition.name;
  const { last } = only(
    await tx
      .select({ last: max(taskVersions.number) })
      .from(taskVersions)
      .where(eq(taskVersions.taskName, taskName)),
  );
  const values = { taskName, hash, definition, source: storable(source), datasetVersionId: version.id };
  return only(
    await tx
      .insert(taskVersions)
      .values({ ...values, number: (last ?? 0) + 1 })
      .returning(),
  );
}

async function ensurePromptSet(
  tx: Database,
  { id: taskVersionId, definition }: TaskVersion,
  data: StoredData,
  rendering: Rendering,
  { signal, report }: Working,
): Promise<PromptSet> {
  const key = { taskVersionId, shots: rendering.shots, rotated: rendering.rotate };
  const sameRendering = and(eq(promptSets.shots, key.shots), eq(promptSets.rotated, key.rotated));
  const [known] = await tx
    .select()
    .from(promptSets)
    .where(and(eq(promptSets.taskVersionId, taskVersionId), sameRendering, isNull(promptSets.retrieval)));
  if (known) return known;

  const tally = createShapeTally();
  const draft = { ...key, size: 0, subjects: [], shape: tally.result() };
  const { id } = only(await tx.insert(promptSets).values(draft).returning({ id: promptSets.id }));
  const write = createQuestionWriter(tx, id);
  const subjects = new Set<string>();
  let size = 0;
  let writing: Promise<void> | undefined;
  for await (const built of buildQuestions(tx, definition, data.version, rendering)) {
    signal?.throwIfAborted();
    for (const { question } of built) {
      tally.add(question);
      if (question.variant === 0) size++;
      if (question.subject && subjects.size <= SUBJECTS_LISTED) subjects.add(storable(question.subject));
    }
    await writing;
    // The next questions are rendered while these are stored. A failure is thrown by the next wait.
    writing = write(built);
    writing.catch(() => {});
    report?.({ stage: `Writing the prompts of ${definition.name}`, unit: "questions", done: size });
  }
  await writing;
  if (size === 0)
    throw new Refusal("invalid", `The task "${definition.name}" has no questions. Check its row filter.`);
  const listed = subjects.size > SUBJECTS_LISTED ? [] : [...subjects].sort();
  const facts = { size, subjects: listed, shape: tally.result() };
  return only(await tx.update(promptSets).set(facts).where(eq(promptSets.id, id)).returning());
}

/** Makes whatever a run needs and does not have yet: the stored data, the task version and its prompts. */
export async function prepareTask(task: FrozenTask, rendering: Rendering, working: Working) {
  const data = await loadData(task.definition, task.location, working);
  const prepare = () =>
    db().transaction(async (tx) => {
      const version = await ensureVersion(tx, task, data);
      return {
        ...data,
        taskVersion: version,
        promptSet: await ensurePromptSet(tx, version, data, rendering, working),
      };
    });
  return withLocks([`task ${task.definition.name}`], prepare, working.signal);
}
