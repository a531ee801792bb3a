import fs from "node:fs";
import path from "node:path";
import { eq } from "drizzle-orm";
import { db } from "@/db/client";
import { only } from "@/db/rows";
import { curations, embeddingBlocks } from "@/db/schema/curation";
import { scratchFolder } from "@/e2e/support/scratch";
import { addTo, emptyRows, pack, type Rows, rowOf } from "@/lib/core/curation/vectors";
import { seededRandom } from "@/lib/core/stats/random";
import { BLOCK_ROWS } from "@/lib/features/curation";
import type { Curation } from "@/lib/features/curation/schemas";
import { withApi } from "@/scripts/cli/session";
import { measureCommand } from "./clients";
import { type Labelled, WIDTH } from "./topics-data";

/** Records and their embeddings, made a part at a time so that a million need not be held. */
export interface Embedded {
  count: number;
  record(row: number): Labelled;
  vectors(from: number, count: number): Rows;
}

export const asEmbedded = (records: Labelled[], { values }: Rows): Embedded => ({
  count: records.length,
  record: (row) => records[row] as Labelled,
  vectors: (from, count) => ({ width: WIDTH, values: values.subarray(from * WIDTH, (from + count) * WIDTH) }),
});

/** Many records from few: each joins the beginnings of two with the same label, and adds their embeddings. */
export function paired(records: Labelled[], vectors: Rows, count: number): Embedded {
  const random = seededRandom(1);
  const alike = new Map<string, number[]>();
  for (const [row, { label }] of records.entries()) alike.set(label, [...(alike.get(label) ?? []), row]);
  const firsts = Int32Array.from({ length: count }, () => random() * records.length);
  const seconds = firsts.map((first) => {
    const others = alike.get(records[first]?.label ?? "") ?? [];
    return others[Math.floor(random() * others.length)] ?? 0;
  });
  const pairAt = (row: number) => [firsts[row] ?? 0, seconds[row] ?? 0];
  return {
    count,
    record(row) {
      const both = pairAt(row).map((place) => records[place] as Labelled);
      const text = `${both.map((record) => record.text.slice(0, 120)).join(" ")} (${row})`;
      return { text: text.toWellFormed(), label: both[0]?.label ?? "" };
    },
    vectors(from, length) {
      const sums = emptyRows(length, WIDTH);
      for (let row = 0; row < length; row++)
        for (const place of pairAt(from + row)) addTo(rowOf(sums, row), rowOf(vectors, place));
      return sums;
    },
  };
}

export function writeRecords({ count, record }: Embedded): string {
  const file = path.join(scratchFolder(), "records.jsonl");
  for (let from = 0; from < count; from += 10_000) {
    const lines = Array.from({ length: Math.min(10_000, count - from) }, (_, row) =>
      JSON.stringify(record(from + row)),
    );
    fs.appendFileSync(file, `${lines.join("\n")}\n`);
  }
  return file;
}

/** Stores the embeddings as a curation that was stopped after that stage would have left them. */
async function storeEmbeddings(home: string, dataset: string, { count, vectors }: Embedded): Promise<void> {
  const modelCache = process.env.MILBENCH_HOME;
  process.env.MILBENCH_HOME = home;
  await withApi(async (api) => {
    const { id } = await api.curation.start({ dataset, text: ["text"], size: 1, name: "stopped" });
    const { setId } = only(await db().select().from(curations).where(eq(curations.id, id)));
    await api.curation.delete({ id });
    for (let block = 0; block * BLOCK_ROWS < count; block++) {
      const { values } = pack(vectors(block * BLOCK_ROWS, Math.min(BLOCK_ROWS, count - block * BLOCK_ROWS)));
      await db()
        .insert(embeddingBlocks)
        .values({ setId, block, width: WIDTH, vectors: Buffer.from(values.buffer) });
    }
  }).finally(() => Object.assign(process.env, { MILBENCH_HOME: modelCache }));
}

/** Imports and embeds records in a new installation. Gives a way to time `milbench curate` on them. */
export async function installed(records: Embedded, file: string) {
  const home = scratchFolder();
  const run = (...args: string[]) => measureCommand(args, { MILBENCH_HOME: home });
  await run("dataset", "import", file, "--name", "source", "--public");
  await storeEmbeddings(home, "source", records);
  let made = 0;
  return async (...flags: string[]) => {
    const size = String(Math.min(10_000, records.count >> 1));
    const usual = ["--text", "text", "--size", size, "--name", `curated-${++made}`, "--json"];
    const measured = await run("curate", "source", ...usual, ...flags);
    const { report } = JSON.parse(measured.stdout) as Curation;
    if (report?.read !== records.count) throw new Error("The curation did not read every record.");
    return { ...measured, report };
  };
}
