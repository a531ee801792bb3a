import { eq } from "drizzle-orm";
import { type Database, db } from "@/db/client";
import { curations } from "@/db/schema/curation";
import { datasets } from "@/db/schema/datasets";
import { tasks } from "@/db/schema/tasks";
import { userIdOf } from "@/lib/core/access/actor";
import { curatedTaskSource, keptTopicName, tagsWithTopic, withTopic } from "@/lib/core/curation/curated-task";
import { drawFromGroups } from "@/lib/core/curation/draw";
import { quotasOf } from "@/lib/core/curation/selection";
import { Refusal } from "@/lib/core/errors";
import { seededRandom } from "@/lib/core/stats/random";
import { readRows, type SplitSource, storeVersion } from "@/lib/features/datasets";
import { inheritSources } from "@/lib/features/task-building";
import { storeTask } from "@/lib/features/tasks";
import { recordAudit } from "@/lib/platform/audit";
import type { StepContext } from "@/lib/platform/jobs/job-kind";
import { storeJobResult } from "@/lib/platform/jobs/lifecycle";
import type { Analysis } from "./analyse-topics";
import { type FoundCuration, inputOf, noSuchCuration, splitOf } from "./find-curation";
import { rowsAt } from "./source-rows";

const EXAMPLES = 3;

function select({ curation: { recipe } }: FoundCuration, { breakdown, cells: bytes }: Analysis) {
  const { topics, labels } = breakdown;
  const cells = new Int16Array(new Uint8Array(bytes).buffer);
  const random = seededRandom(recipe.seed + 1);
  const selected = quotasOf(
    topics.map(({ records }) => records),
    recipe,
  );
  const positions = drawFromGroups(cells, selected.flat(), random);
  const topicAt = (position: number) => Math.floor((cells[position] as number) / (labels?.length ?? 1));
  const shown = drawFromGroups(
    positions.map(topicAt),
    topics.map(() => EXAMPLES),
    random,
  ).map((place) => positions[place] as number);
  const examples = topics.map((_, topic) => shown.filter((position) => topicAt(position) === topic));
  return {
    selected,
    examples,
    positions,
    nameAt: (position: number) => topics[topicAt(position)]?.name ?? "",
  };
}

/** The split that the task takes its examples from comes along whole, so that prompts stay the same. */
function exampleSplits(tx: Database, found: FoundCuration): SplitSource[] {
  const { version, curation } = found;
  const wanted = inputOf(found).task?.definition.exampleSplit;
  return version.splits
    .filter(({ name }) => name === wanted && name !== curation.recipe.split)
    .map(({ name }) => ({ name, rows: () => readRows(tx, version, name) }));
}

/** Takes the name, with the marking that the source has now and cannot lose before `tx` ends. */
async function addDataset(tx: Database, found: FoundCuration) {
  const { name } = found.curation;
  const { actor, task } = inputOf(found);
  const [source] = await tx.select().from(datasets).where(eq(datasets.id, found.dataset.id)).for("share");
  if (!source) throw noSuchCuration();
  const { closeHold } = source;
  const values = { name, closeHold, ownerId: closeHold ? source.ownerId : userIdOf(actor) };
  const [dataset] = await tx.insert(datasets).values(values).onConflictDoNothing().returning();
  if (dataset && !(task && (await tx.$count(tasks, eq(tasks.name, name))) > 0)) return values;
  const message = `The name "${name}" was taken meanwhile. Curate again under another: the topics are kept.`;
  throw new Refusal("conflict", message);
}

/** Makes the curated dataset and its task, in one transaction. */
export async function storeSelection(
  found: FoundCuration,
  analysis: Analysis,
  { signal, report }: StepContext,
) {
  const { id, name, recipe } = found.curation;
  const { split, topicColumn } = recipe;
  const { actor, task } = inputOf(found);
  const { bank, number } = found.version;
  const { selected, examples, positions, nameAt } = select(found, analysis);
  const copy = { name, split, topicColumn, keptName: keptTopicName(topicColumn, splitOf(found).columns) };
  await db().transaction(async (tx) => {
    async function* rows() {
      for await (const page of rowsAt(found, positions, tx))
        yield page.map(({ data, position }) => withTopic(data, topicColumn, nameAt(position), copy.keptName));
    }
    const { dataset } = await storeVersion(tx, {
      dataset: await addDataset(tx, found),
      origin: `Curated from ${found.dataset.name}, version ${number}`,
      splits: [{ name: split, rows }, ...exampleSplits(tx, found)],
      bank:
        bank && split === "test" ? { ...bank, tagColumns: tagsWithTopic(bank.tagColumns, copy) } : undefined,
      signal,
      onRows: (done) =>
        report({ stage: "Storing the selection", unit: "records", done, total: Math.max(done, recipe.size) }),
    });
    await inheritSources(tx, found.dataset.id, dataset.id);
    if (task) await storeTask(tx, actor, { source: curatedTaskSource(task.source, task.definition, copy) });
    if (!(await storeJobResult(tx, id, { datasetId: dataset.id })))
      throw new Refusal("conflict", "The curation was cancelled.");
    const outcome = { analysisId: analysis.id, datasetId: dataset.id, selected, examples };
    await tx.update(curations).set(outcome).where(eq(curations.id, id));
    const details = { source: found.dataset.name, rows: recipe.size, closeHold: dataset.closeHold };
    await recordAudit(tx, actor, { action: "dataset.curate", object: dataset, details });
  });
}
