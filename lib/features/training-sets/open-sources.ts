import { eq } from "drizzle-orm";
import { db } from "@/db/client";
import { storable } from "@/db/rows";
import { corpusDocuments } from "@/db/schema/corpus";
import { OPERATOR } from "@/lib/core/access/actor";
import { invalidField } from "@/lib/core/errors";
import { isLive } from "@/lib/core/jobs/progress";
import { counted } from "@/lib/core/text/numbers";
import type { Example, ExampleKind, Origin } from "@/lib/core/training-data/example";
import { kindOfColumns, LAYOUTS, readExample } from "@/lib/core/training-data/read-example";
import type { Source } from "@/lib/core/training-data/recipe";
import { splitText } from "@/lib/core/training-data/split-text";
import { findCorpus, readDocuments, reservedDocuments } from "@/lib/features/corpus";
import { latestVersion, readRows } from "@/lib/features/datasets";
import { findSynthesis, readAcceptedPairs } from "@/lib/features/synthesis";
import { readEvaluationData } from "./evaluation-data";
import { KIND_LABELS } from "./schemas";
import { trainingSplit } from "./training-split";

export interface OpenedSource {
  name: string;
  kind: ExampleKind;
  /** The version of a dataset. */
  version: number | null;
  /** A row that cannot be used has no example. */
  rows(): AsyncIterable<{ example?: Example; origin: Origin }[]>;
  /** What it has left out of the rows read so far. */
  note?(): string | undefined;
}

const unfit = (message: string) => invalidField("sources", message);

/** Leaves out the rows of documents that are reserved for evaluation. */
function withoutReserved(corpusId: string, source: OpenedSource): OpenedSource {
  const documents = new Set<number>();
  let left = 0;
  async function* rows() {
    const reserved = await reservedDocuments(corpusId);
    for await (const batch of source.rows()) {
      const kept = batch.filter(({ origin: { documentId = -1 } }) => {
        if (reserved.has(documentId)) documents.add(documentId);
        return !reserved.has(documentId);
      });
      left += batch.length - kept.length;
      yield kept;
    }
  }
  const note = () =>
    left > 0
      ? `Left out of "${source.name}": ${counted(left, "row")} from ${counted(documents.size, "document")} reserved for evaluation.`
      : undefined;
  return { ...source, rows, note };
}

async function openPairs(nameOrId: string): Promise<OpenedSource> {
  const { id, name, corpusId, job } = await findSynthesis(OPERATOR, nameOrId);
  if (isLive(job.status))
    throw unfit(`The pairs "${name}" are still being made. Wait for them, or stop the job.`);
  async function* rows() {
    const documents = await db()
      .select({ id: corpusDocuments.id, file: corpusDocuments.file })
      .from(corpusDocuments)
      .where(eq(corpusDocuments.corpusId, corpusId));
    const files = new Map(documents.map(({ id, file }) => [id, file]));
    for await (const pairs of readAcceptedPairs(id)) {
      yield pairs.map(({ id: row, question, answer, documentId }) => ({
        example: {
          messages: [
            { role: "user" as const, content: question },
            { role: "assistant" as const, content: answer },
          ],
        },
        origin: { source: `pairs:${name}`, row, documentId, document: files.get(documentId) },
      }));
    }
  }
  return withoutReserved(corpusId, { name, kind: "chat", version: null, rows });
}

async function openCorpus(nameOrId: string): Promise<OpenedSource> {
  const { id: corpusId, name } = await findCorpus(OPERATOR, nameOrId);
  async function* rows() {
    for await (const { id: documentId, file: document, text } of readDocuments({ corpusId })) {
      const from = { source: `corpus:${name}`, documentId, document };
      yield splitText(text).map((text, row) => ({ example: { text }, origin: { ...from, row } }));
    }
  }
  return withoutReserved(corpusId, { name, kind: "text", version: null, rows });
}

async function openDataset(name: string): Promise<OpenedSource> {
  const stored = await latestVersion(storable(name));
  // A trainer is not told which close-hold datasets there are.
  if (!stored || stored.dataset.closeHold) {
    throw unfit(
      `There is no public dataset named "${name}". Close-hold data never becomes training data, unless its owner marks it public.`,
    );
  }
  const { dataset, version } = stored;
  if ((await readEvaluationData()).held.some((data) => data.dataset.id === dataset.id))
    throw unfit(`"${name}" is an evaluation task's data, and cannot be trained on.`);
  const split = trainingSplit(version.splits);
  const kind = split && kindOfColumns(split.columns);
  if (!split || !kind) throw unfit(`"${name}" is in none of these layouts: ${LAYOUTS}.`);
  const rows = async function* () {
    let row = 0;
    const source = `dataset:${name}`;
    for await (const lines of readRows(db(), version, split.name))
      yield lines.map((line) => ({ example: readExample(line, kind), origin: { source, row: row++ } }));
  };
  return { name, kind, version: version.number, rows };
}

const OPENERS = { pairs: openPairs, corpus: openCorpus, dataset: openDataset };

/** Opens a recipe's sources, which every trainer may use, or says why they make no set. */
export async function openSources(sources: Source[]): Promise<{ kind: ExampleKind; opened: OpenedSource[] }> {
  const opened: OpenedSource[] = [];
  for (const { type, name, count, ratio } of sources) {
    if (count && ratio) throw unfit(`Give "${name}" a count or a ratio, not both.`);
    opened.push(await OPENERS[type](name));
  }
  if (new Set(opened.map(({ name }, place) => `${sources[place]?.type} ${name}`)).size < opened.length)
    throw unfit("A source is named twice.");
  if (sources.filter(({ ratio }) => ratio).length === 1)
    throw unfit("A ratio needs two sources or more. Give the others a ratio too, or use a count.");
  const [{ kind, name }] = opened as [OpenedSource];
  const other = opened.find((source) => source.kind !== kind);
  if (!other) return { kind, opened };
  const holds = (of: ExampleKind) => KIND_LABELS[of].toLowerCase();
  throw unfit(
    `"${name}" holds ${holds(kind)}, and "${other.name}" ${holds(other.kind)}. Make a set of each.`,
  );
}
