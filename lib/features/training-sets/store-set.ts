import { and, eq } from "drizzle-orm";
import { db } from "@/db/client";
import { jobs } from "@/db/schema/jobs";
import { trainingSets } from "@/db/schema/training-sets";
import { Refusal } from "@/lib/core/errors";
import { estimateTokens } from "@/lib/core/training-data/example";
import type { Report } from "@/lib/core/training-data/recipe";
import { storeVersion } from "@/lib/features/datasets";
import { noteDocuments } from "@/lib/features/lineage";
import { recordAudit } from "@/lib/platform/audit";
import type { StepContext } from "@/lib/platform/jobs/job-kind";
import { isLiveJob } from "@/lib/platform/jobs/lifecycle";
import type { CleanRow } from "./clean-rows";
import { SPLITS } from "./schemas";
import type { Spool } from "./spool";

const BATCH_ROWS = 1000;

export type SetRows = Record<(typeof SPLITS)[number], CleanRow[]>;

/** Stores a set's spooled rows, its documents and its report, all or nothing. */
export async function storeSet(
  set: typeof trainingSets.$inferSelect,
  built: { rows: SetRows; spool: Spool; report: Omit<Report, "train" | "validation" | "tokens"> },
  context: StepContext,
) {
  const { id, name } = set;
  const { rows, spool } = built;
  const all = rows.train.concat(rows.validation);
  const tokens = estimateTokens(all.reduce((total, row) => total + row.characters, 0));
  const report = { ...built.report, train: rows.train.length, validation: rows.validation.length, tokens };
  const ofDocuments = new Map(all.filter(({ group }) => group >= 0).map((row) => [row.group, row.id]));
  const files = new Map<number, string>();
  for (const [documentId, line] of ofDocuments)
    files.set(documentId, JSON.parse(spool.read(line)).origin.document ?? "");
  const splits = SPLITS.filter((split) => rows[split].length > 0).map((split) => ({
    name: split,
    async *rows() {
      for (let from = 0; from < rows[split].length; from += BATCH_ROWS)
        yield rows[split].slice(from, from + BATCH_ROWS).map((row) => spool.read(row.id));
    },
  }));
  const total = all.length;
  await db().transaction(async (tx) => {
    const { version } = await storeVersion(tx, {
      dataset: {
        name: `${name} (training set ${id.slice(0, 8)})`,
        closeHold: false,
        ownerId: context.job.createdBy,
      },
      origin: `The training set ${name}`,
      splits,
      signal: context.signal,
      onRows: (done) => context.report({ stage: "Storing the set", unit: "rows", done, total }),
    });
    await noteDocuments(tx, version.id, files);
    const live = await tx
      .select({ id: jobs.id })
      .from(jobs)
      .where(and(eq(jobs.id, id), isLiveJob))
      .for("no key update");
    if (live.length === 0) throw new Refusal("conflict", "The build was cancelled.");
    await tx.update(trainingSets).set({ versionId: version.id, report }).where(eq(trainingSets.id, id));
    const details = { rows: total, hash: version.hash, closeHoldMatches: report.gate.closeHold.rows };
    const builder = { kind: "other", name: set.createdBy } as const;
    await recordAudit(tx, builder, { action: "training-set.store", object: { id, name }, details });
  });
}
