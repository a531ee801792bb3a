import type { BankFacts } from "@/db/schema/datasets";
import type { OpenedImport } from "@/lib/adapters/dataset-files";
import type { Actor } from "@/lib/core/access/actor";
import { bankOptions } from "@/lib/core/banks/options";
import type { BankReport } from "@/lib/core/banks/report";
import { Refusal } from "@/lib/core/errors";
import type { TaskDefinition } from "@/lib/core/harness/definition";
import type { DatasetVersion, SplitSource } from "@/lib/features/datasets";
import { type ReadingTask, tasksReading } from "@/lib/features/tasks";
import {
  firstRows,
  isQuestion,
  keysAreLopsided,
  mapRows,
  reserveExamples,
  USUAL_TAGS,
  withTags,
  withUsualTagNames,
} from "./bank-rows";
import type { ReadySource } from "./open-source";
import type { ImportRequest } from "./schemas";

/** What an import would add to its dataset. */
export interface Addition {
  splits: SplitSource[];
  bank?: BankFacts;
  /** Null where the rows are kept as they are. While its question is open there are no splits. */
  report: BankReport | null;
  /** The task that is already written for this dataset. */
  reader?: ReadingTask;
  notes: string[];
}

/** Thrown while rows that began as a bank's are read, if a later one is not a question. */
class NotAllQuestions extends Error {}

/** Runs `work` again through the bank's reader if need be, which says which lines cannot be used, and why. */
export function withBankFallback<Result>(
  request: ImportRequest,
  work: (request: ImportRequest) => Promise<Result>,
) {
  return work(request).catch((error) => {
    if (!(error instanceof NotAllQuestions)) throw error;
    return work({ ...request, as: "bank", keyBase: 0, keyKind: "label" });
  });
}

const ROWS_SAMPLED = 200;

const LOPSIDED_NOTE =
  "Nearly every key is in the same place, so the bank's own task shuffles the options. " +
  "Any other task on this bank needs `shuffle_options`, or always giving one letter scores well.";

function readsBank({ templates: { text, target } }: TaskDefinition): boolean {
  return target === "answer" && /\bquestion\b/.test(String(text)) && /\bchoices\b/.test(String(text));
}

function namedSplits(opened: OpenedImport, { split }: ImportRequest, base?: DatasetVersion): SplitSource[] {
  const [first] = opened.splits;
  const aboutSplit = { details: { field: "split" } };
  if (!first) throw new Refusal("invalid", `The data has no split named "${split}".`, aboutSplit);
  if (!opened.singleSplit) return opened.splits;
  const held = base?.splits.map(({ name }) => name);
  if (!split && held && !held.includes(first.name)) {
    const message = `Which split do these rows join? The dataset has ${held.join(", ")}. Say which with --split.`;
    throw new Refusal("invalid", message, aboutSplit);
  }
  return [{ name: split ?? first.name, rows: first.rows }];
}

function onlyQuestions(row: string): string {
  if (isQuestion(row)) return row;
  throw new NotAllQuestions();
}

async function asBank(
  addition: Addition,
  scored: SplitSource,
  request: ImportRequest,
  base?: DatasetVersion,
): Promise<Addition> {
  const columnsOf = async (split: SplitSource) =>
    new Set((await firstRows(split, ROWS_SAMPLED)).flatMap((row) => Object.keys(JSON.parse(row))));
  const named = addition.report ? withUsualTagNames(scored, [...(await columnsOf(scored))]) : scored;
  const columns = await columnsOf(named);
  const ownTags = [...USUAL_TAGS.filter((name) => columns.has(name)), ...Object.keys(request.tags)];
  const tagColumns = [...new Set([...(base?.bank?.tagColumns ?? []), ...ownTags])];
  // A task such as CATB asks for its tags' columns even where an exam has nothing to put in them.
  const lacking = addition.reader?.definition.tagColumns.filter(
    (name) => addition.reader?.source === null && !columns.has(name) && !tagColumns.includes(name),
  );
  const tagged = withTags(named, {
    ...Object.fromEntries(lacking?.map((name) => [name, ""]) ?? []),
    ...request.tags,
  });
  const hasExamples = scored.name === "dev" || base?.splits.some(({ name }) => name === "dev");
  const splits = request.examples && !hasExamples ? await reserveExamples(tagged) : [tagged];
  const lopsided = addition.report?.lopsided ?? keysAreLopsided(await firstRows(scored, ROWS_SAMPLED));
  const notes = lopsided ? [...addition.notes, LOPSIDED_NOTE] : addition.notes;
  return { ...addition, splits, notes, bank: { tagColumns, lopsided: lopsided || base?.bank?.lopsided } };
}

/** Decides whether a source is a question bank, and gives its rows as they are to be stored. */
export async function readImport(
  actor: Actor,
  source: ReadySource,
  request: ImportRequest,
  base?: DatasetVersion,
): Promise<Addition> {
  const readers = await tasksReading(actor, request.name);
  const reader = readers.find(
    ({ source, definition }) => source === null || definition.name === request.name,
  );
  const corrections = bankOptions.parse(request);
  const corrected = Object.entries(corrections).some(
    ([name, value]) => name !== "sheet" && value !== undefined,
  );
  // A task that was written for a file's own columns must get them, and so must a dataset that has kept them.
  const wantsRows = base
    ? !base.splits.some(({ columns }) => columns.includes("choices"))
    : readers.length > 0 && !readers.some(({ definition }) => readsBank(definition));
  const as = request.as ?? (wantsRows && !corrected ? "rows" : undefined);
  const opened = await source.open({
    ...corrections,
    as,
    splits: request.split ? [request.split] : undefined,
  });
  const report = opened.bank;
  const unread = opened.unreadFiles.map((name) => `${name} belongs to no split, and was left out.`);
  const addition: Addition = { splits: [], report, reader, notes: [...(report?.notes ?? []), ...unread] };
  if (report && (report.question || report.count === 0)) return addition;

  const splits = namedSplits(opened, request, base);
  const lone = opened.singleSplit ? splits[0] : undefined;
  const fitsBank = base ? base.bank !== null : lone?.name === "test";
  if (lone && report && fitsBank) return asBank(addition, lone, request, base);
  if (lone && fitsBank && as !== "rows" && (await firstRows(lone, ROWS_SAMPLED)).every(isQuestion)) {
    return asBank(addition, mapRows(lone, onlyQuestions), request, base);
  }
  if (base?.bank && !as) return readImport(actor, source, { ...request, as: "bank" }, base);
  if (base?.bank)
    throw new Refusal("invalid", `"${request.name}" is a question bank, and takes only questions.`);
  if (request.examples) {
    const message =
      "Only a question bank reserves examples. For other data, add a split of them with --split dev.";
    throw new Refusal("invalid", message, { details: { field: "examples" } });
  }
  return { ...addition, splits: splits.map((split) => withTags(split, request.tags)) };
}
