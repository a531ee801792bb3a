import { Readable } from "node:stream";
import { eq } from "drizzle-orm";
import { db } from "@/db/client";
import { jobs } from "@/db/schema/jobs";
import { type Actor, userIdOf } from "@/lib/core/access/actor";
import { Refusal } from "@/lib/core/errors";
import type { TaskDefinition } from "@/lib/core/harness/definition";
import { createQuestionBuilder } from "@/lib/core/harness/question-builder";
import { parseTaskFile } from "@/lib/core/harness/task-file";
import { promptsFor } from "@/lib/core/scoring/prompts";
import { readRows, revealQuestions, type StoredData } from "@/lib/features/datasets";
import { storeFile } from "@/lib/platform/file-store";
import type { StepContext } from "@/lib/platform/jobs/job-kind";
import { firstRows } from "./bank-rows";
import { isUnedited, taskSourceFor } from "./bank-task";
import { earlierVersion } from "./destination";
import { type ReadySource, withSource } from "./open-source";
import { readImport, withBankFallback } from "./read-import";
import { EXAMPLES, type ImportPreview, type ImportRequest } from "./schemas";

const MAX_PREVIEW_BYTES = 64 * 2 ** 20;

async function storedExamples(actor: Actor, base?: StoredData): Promise<string[]> {
  if (!base) return [];
  const rows = await firstRows(
    { name: "dev", rows: () => readRows(db(), base.version, "dev", EXAMPLES) },
    EXAMPLES,
  );
  if (rows.length > 0) await revealQuestions(actor, base.dataset, "view", { through: "import" });
  return rows;
}

function firstPrompt(
  written: TaskDefinition | undefined,
  row: string,
  exampleRows: string[],
  lopsided?: boolean,
): string | null {
  const own = parseTaskFile(taskSourceFor("bank", exampleRows.length, { tagColumns: [], lopsided }));
  const definition = written ?? (own.kind === "task" && own.definition);
  if (!definition) return null;
  const columns = [...Object.keys(JSON.parse(row)), ...definition.tagColumns];
  const shots = definition.shots ?? 0;
  const [built] = createQuestionBuilder(definition, { shots, rotate: false, columns, exampleRows })(row, 0);
  const asking = {
    rules: definition.scoring,
    layout: definition.layout,
    method: "top5",
    chat: false,
  } as const;
  const prompt = built && promptsFor(asking, built.prefix, built.question).prompt;
  return typeof prompt === "string" ? prompt : null;
}

async function preview(actor: Actor, request: ImportRequest, source: ReadySource): Promise<ImportPreview> {
  const earlier = request.existing && (await earlierVersion(actor, request));
  const base = request.existing === "append" ? earlier : undefined;
  const addition = await readImport(actor, source, request, base?.version);
  const { report, bank, reader, notes } = addition;
  const written = reader && !isUnedited(reader, earlier?.version) ? reader.definition : undefined;
  const splits: ImportPreview["splits"] = [];
  for (const split of addition.splits)
    splits.push({ name: split.name, rows: await firstRows(split, EXAMPLES) });
  const rowsOf = (name: string) => splits.find((split) => split.name === name)?.rows ?? [];
  const [row] = rowsOf("test");
  let prompt: string | null = null;
  try {
    if (row && bank)
      prompt = firstPrompt(
        written,
        row,
        [...(await storedExamples(actor, base)), ...rowsOf("dev")],
        bank.lopsided,
      );
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    notes.push(error.message);
  }
  return { isBank: Boolean(bank ?? report), report, splits, prompt, notes };
}

/** A preview holds questions, so it waits in the file store for its reader, and the job keeps only its id. */
export async function runPreview(actor: Actor, request: ImportRequest, context: StepContext): Promise<void> {
  const found = await withSource(actor, request, context, (source) =>
    withBankFallback(request, (settled) => preview(actor, settled, source)),
  );
  const content = Readable.from([Buffer.from(JSON.stringify(found))]);
  const file = await storeFile(
    { name: "preview.json", ownerId: userIdOf(actor) },
    content,
    MAX_PREVIEW_BYTES,
  );
  await db().update(jobs).set({ result: file.id }).where(eq(jobs.id, context.job.id));
}
