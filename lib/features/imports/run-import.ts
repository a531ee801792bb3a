import { db } from "@/db/client";
import { type Actor, userIdOf } from "@/lib/core/access/actor";
import { Refusal } from "@/lib/core/errors";
import { storeVersion } from "@/lib/features/datasets";
import { countRows } from "@/lib/features/datasets/schemas";
import { recordAudit } from "@/lib/platform/audit";
import type { StepContext } from "@/lib/platform/jobs/job-kind";
import { storeJobResult } from "@/lib/platform/jobs/lifecycle";
import { withLocks } from "@/lib/platform/locks";
import { taskNameProblem, writeBankTask } from "./bank-task";
import { earlierVersion } from "./destination";
import { type ReadySource, withSource } from "./open-source";
import { type Addition, readImport, withBankFallback } from "./read-import";
import { describeSkipped, type ImportRequest, type ImportResult } from "./schemas";
import { deleteUploads } from "./uploads";

const REASONS_SHOWN = 10;

function requireSettled({ report }: Addition, origin: string): void {
  // The columns on offer are not listed: in a file without a header they are a question's text.
  if (report?.question)
    throw new Refusal("invalid", `${report.question.message} Say which with ${report.question.flag}.`);
  if (report?.count !== 0) return;
  const reasons = report.skipped.slice(0, REASONS_SHOWN).map(describeSkipped);
  throw new Refusal(
    "invalid",
    [`${origin} has no question that can be used.`, ...report.notes, ...reasons].join("\n"),
  );
}

async function store(
  actor: Actor,
  request: ImportRequest,
  source: ReadySource,
  context: StepContext,
): Promise<void> {
  const { name } = request;
  const { origin, closeHold } = source;
  const earlier = (await earlierVersion(actor, request))?.version;
  const appendTo = request.existing === "append" ? earlier : undefined;
  const addition = await readImport(actor, source, request, appendTo);
  requireSettled(addition, origin);
  const { splits, bank, report, reader, notes } = addition;
  const problem = bank && !reader ? await taskNameProblem(name) : undefined;
  if (problem && report && !earlier)
    throw new Refusal("conflict", `A bank's task takes the bank's name. ${problem}`);
  if (problem) notes.push(`No task was made. ${problem}`);

  await db().transaction(async (tx) => {
    const dataset = { name, closeHold, ownerId: userIdOf(actor) };
    const stored = await storeVersion(tx, {
      dataset,
      origin,
      splits,
      appendTo,
      bank,
      signal: context.signal,
    });
    // The dataset is locked by now. It may have changed hands while the file was being read.
    await earlierVersion(actor, { ...request, existing: "replace" }, tx);
    const { version } = stored;
    if (version.number !== (earlier?.number ?? 0) + 1) {
      throw new Refusal("conflict", `"${name}" was changed or deleted meanwhile. Import the file again.`);
    }
    const note =
      bank && !problem && (await writeBankTask(tx, actor, name, { reader, earlier, added: version }));
    const rows = countRows(version.splits) - countRows(appendTo?.splits ?? []);
    const result: ImportResult = {
      ...{ id: stored.dataset.id, name, closeHold: stored.dataset.closeHold, version: version.number, rows },
      splits: version.splits.map(({ name, rows }) => ({ name, rows })),
      task: reader?.definition.name ?? (bank && !problem ? name : null),
      skipped: report?.skipped ?? [],
      notes: note ? [...notes, note] : notes,
    };
    const details = { origin, version: version.number, rows, existing: earlier && request.existing };
    await recordAudit(tx, actor, { action: "dataset.import", object: stored.dataset, details });
    await deleteUploads(tx, request);
    const kept = await storeJobResult(tx, context.job.id, result);
    if (!kept) throw new Refusal("conflict", "The import was cancelled.");
  });
}

/** Stores the version, its task and the job's result in one transaction. */
export function runImport(actor: Actor, request: ImportRequest, context: StepContext): Promise<void> {
  const read = (source: ReadySource) =>
    withBankFallback(request, (settled) => store(actor, settled, source, context));
  return withLocks([`data ${request.name}`], () => withSource(actor, request, context, read), context.signal);
}
