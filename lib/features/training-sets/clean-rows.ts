import { createDuplicateFinder } from "@/lib/core/training-data/duplicates";
import { charactersOf, repliesOf } from "@/lib/core/training-data/example";
import { claimsMaker } from "@/lib/core/training-data/maker-claims";
import type { Removal } from "@/lib/core/training-data/recipe";
import { wordsByPart } from "@/lib/core/training-data/row-words";
import { hashOfWords } from "@/lib/core/training-data/words";
import type { StepContext } from "@/lib/platform/jobs/job-kind";
import { openGate } from "./gate";
import type { OpenedSource } from "./open-sources";
import type { Spool } from "./spool";

/** A row that passed every check. */
export interface CleanRow {
  /** Its line in the spool. */
  id: number;
  /** Rows of one group stay on one side of the validation split: a document's id, or a prompt's hash below 0. */
  group: number;
  characters: number;
}

/** Reads every source once, and spools its rows. Of two duplicates, the one in the earlier source stays. */
export async function cleanRows(
  sources: OpenedSource[],
  ownName: string | undefined,
  spool: Spool,
  context: StepContext,
) {
  const gate = await openGate(context);
  const findDuplicate = createDuplicateFinder((id) =>
    wordsByPart(JSON.parse(spool.read(id))).map(({ hashes }) => hashes),
  );
  const removed: Record<Removal, number> = { unusable: 0, maker: 0, exact: 0, near: 0, contaminated: 0 };
  const cleaned: { read: number; rows: CleanRow[] }[] = [];
  let id = 0;
  let done = 0;
  for (const source of sources) {
    const found = { read: 0, rows: [] as CleanRow[] };
    cleaned.push(found);
    for await (const batch of source.rows()) {
      context.signal.throwIfAborted();
      for (const { example, origin } of batch) {
        if (!example || repliesOf(example).some((reply) => claimsMaker(reply, ownName))) {
          removed[example ? "maker" : "unusable"]++;
          continue;
        }
        const parts = wordsByPart(example);
        const repeat = findDuplicate(
          parts.map(({ hashes }) => hashes),
          id,
        );
        if (repeat) {
          removed[repeat]++;
          continue;
        }
        const row = { ...example, origin };
        spool.add(JSON.stringify(row));
        // The gate comes last, so that no other count depends on a close-hold question.
        if (gate.stopsRow(row, parts)) removed.contaminated++;
        else {
          const group = origin.documentId ?? hashOfWords(parts[0]?.hashes ?? []) | 0x80000000;
          found.rows.push({ id, group, characters: charactersOf(example) });
        }
        id++;
      }
      found.read += batch.length;
      done += batch.length;
      context.report({ stage: "Checking the rows", unit: "rows", done });
    }
  }
  return { cleaned, removed, gate: gate.findings };
}
