import { sql } from "drizzle-orm";
import { connection, db } from "@/db/client";
import { sum } from "@/lib/core/collections";
import { Refusal } from "@/lib/core/errors";
import { deleteUnusedPrompts } from "@/lib/features/evaluations";
import { deleteAbandonedFiles } from "@/lib/platform/file-store";
import { inOneStep, type StepContext } from "@/lib/platform/jobs/job-kind";
import { tableSizes } from "./totals";

const WORTH_REWRITING = 256 * 1024;
const [BUSY, DISK_FULL] = ["55P03", "53100"];

async function deleteLeftovers(): Promise<void> {
  await deleteAbandonedFiles();
  await deleteUnusedPrompts();
  // A document that was being read while its corpus was deleted leaves these.
  await db().execute(sql`delete from corpus_chunks where corpus_id not in (select id from corpora)`);
}

/** PostgreSQL keeps a deleted row's room for new rows. Only a rewritten table gives it back to the disk. */
async function rewriteTables({ report, signal }: StepContext): Promise<void> {
  const tables = (await tableSizes()).filter(
    ({ schema, bytes }) => schema === "public" && bytes >= WORTH_REWRITING,
  );
  const total = sum(tables.map(({ bytes }) => bytes));
  const busy: string[] = [];
  let done = 0;
  const session = await connection().pool.reserve();
  try {
    // While it waits for a table, everyone else waits behind it.
    await session`set lock_timeout = '3s'`;
    // The smallest go first, which makes room for the copies of the larger.
    for (const { name, bytes } of tables) {
      report({ stage: "Rewriting the tables", unit: "bytes", done, total });
      await session`vacuum (full, analyze) public.${session(name)}`.signal(signal).catch((cause) => {
        if (cause.code === BUSY) return busy.push(name);
        if (cause.code !== DISK_FULL) throw cause;
        const message = `The disk has no room for a copy of the table ${name}. Delete more, and try again.`;
        throw new Refusal("conflict", message, { cause });
      });
      done += bytes;
    }
  } finally {
    await session`reset lock_timeout`.catch(() => {});
    session.release();
  }
  if (busy.length > 0)
    throw new Refusal(
      "conflict",
      `These tables were in use, as by a backup: ${busy.join(", ")}. Try again later.`,
    );
}

export const reclaimJob = inOneStep(async (context) => {
  context.report({ stage: "Deleting what nothing uses" });
  await deleteLeftovers();
  await rewriteTables(context);
});
