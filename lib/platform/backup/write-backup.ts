import fs from "node:fs";
import path from "node:path";
import { Refusal } from "@/lib/core/errors";
import { environment } from "@/lib/platform/environment";
import { connectInstallation, hasDatabase } from "@/lib/platform/installation";
import { withLocks } from "@/lib/platform/locks";
import { MIGRATION_LOCK, refuseNewer, storedFormat } from "@/lib/platform/postgres/migrate";
import { matchSecret, requireSecret } from "@/lib/platform/secrets";
import { entryOf, isArchive, type Sealing, writeArchive } from "./archive";
import { inOwnTransaction, listTables, readSequences, type Transaction } from "./catalogue";
import { LAYOUT, MANIFEST, type Manifest } from "./manifest";
import { modelEntries } from "./model-entries";
import { tableEntries } from "./table-entries";

export interface BackupOptions extends Sealing {
  withoutModels?: boolean;
  /** The bytes written so far. */
  onBytes?(done: number): void;
}

function nothingThere(): Refusal {
  const { DATABASE_URL, MILBENCH_HOME } = environment();
  const place = DATABASE_URL ? "the database of DATABASE_URL" : MILBENCH_HOME;
  return new Refusal(
    "not_found",
    `There is no installation in ${place}. Check MILBENCH_HOME and DATABASE_URL.`,
  );
}

async function refuseOtherFile(file: string): Promise<void> {
  if (!fs.existsSync(path.dirname(file)))
    throw new Refusal("not_found", `There is no folder ${path.dirname(file)}. Make it first.`);
  const found = fs.statSync(file, { throwIfNoEntry: false });
  if (!found || (found.isFile() && (found.size === 0 || (await isArchive(file))))) return;
  throw new Refusal("conflict", `${file} exists and is not a backup. Name another file.`);
}

async function writeSnapshot(tx: Transaction, file: string, format: number, options: BackupOptions) {
  const manifest: Manifest = {
    ...{ layout: LAYOUT, madeAt: new Date().toISOString(), format, secret: requireSecret() },
    tables: await listTables(tx),
    // Sequences stand outside the snapshot. Read after it began, they are ahead of all its rows.
    sequences: await readSequences(tx),
  };
  async function* entries() {
    yield entryOf(MANIFEST, Buffer.from(JSON.stringify(manifest)));
    for (const table of manifest.tables) yield* tableEntries(tx, table);
    // Fails if any copy was cut off.
    await tx`select 1`;
    if (!options.withoutModels) yield* modelEntries();
  }
  async function* counted(done = 0) {
    for await (const entry of entries()) {
      yield entry;
      done += entry.size;
      options.onBytes?.(done);
    }
  }
  await writeArchive(file, counted(), options);
  return { madeAt: manifest.madeAt, tables: manifest.tables.length, bytes: fs.statSync(file).size };
}

/** It only reads, and never migrates: a backup by a new release is the way back to the old one. */
export async function writeBackup(file: string, options: BackupOptions) {
  if (!hasDatabase()) throw nothingThere();
  await refuseOtherFile(file);
  const installation = await connectInstallation();
  async function write() {
    const format = await storedFormat();
    if (format === 0) throw nothingThere();
    refuseNewer(format, "database");
    await matchSecret();
    const snapshot = "isolation level repeatable read, read only";
    return inOwnTransaction(snapshot, options.signal, (tx) => writeSnapshot(tx, file, format, options));
  }
  try {
    // Asked first, as it alone says why a database cannot be reached.
    await storedFormat();
    return await withLocks([MIGRATION_LOCK], write, options.signal);
  } finally {
    await installation.close();
  }
}
