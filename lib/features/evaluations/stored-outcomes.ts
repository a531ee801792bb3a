import { inArray } from "drizzle-orm";
import { type Database, db } from "@/db/client";
import { runOutcomes } from "@/db/schema/evaluations";
import type { Outcomes } from "@/lib/core/scoring/outcomes";

const bytesOf = (array: ArrayBufferView) => Buffer.from(array.buffer, array.byteOffset, array.byteLength);

/** A copy, since the driver's bytes may not be aligned for wider numbers. */
const aligned = (bytes: Buffer) => new Uint8Array(bytes).buffer;

export async function storeOutcomes(tx: Database, runId: number, { values, passages, subjects }: Outcomes) {
  const row = {
    runId,
    rightOrWrong: values instanceof Uint8Array,
    values: bytesOf(values),
    passages: passages && bytesOf(passages),
    subjectNames: subjects?.names ?? null,
    subjectPlaces: subjects && bytesOf(subjects.places),
  };
  // A completed run's answers never change, so scoring it twice gives the same.
  await tx.insert(runOutcomes).values(row).onConflictDoNothing();
}

/** Of completed runs, by id. It checks no rights, and what it gives must stay on the server. */
export async function readOutcomes(
  ids: number[],
  { bySubject = false } = {},
): Promise<Map<number, Outcomes>> {
  const { runId, rightOrWrong, values, passages, subjectNames, subjectPlaces } = runOutcomes;
  const rows = await db()
    .select({ runId, rightOrWrong, values, passages, ...(bySubject ? { subjectNames, subjectPlaces } : {}) })
    .from(runOutcomes)
    .where(inArray(runId, ids));
  return new Map(
    rows.map((row) => [
      row.runId,
      {
        values: row.rightOrWrong ? row.values : new Float64Array(aligned(row.values)),
        passages: row.passages && new Uint32Array(aligned(row.passages)),
        subjects:
          row.subjectNames && row.subjectPlaces
            ? { names: row.subjectNames, places: new Uint32Array(aligned(row.subjectPlaces)) }
            : null,
      },
    ]),
  );
}
