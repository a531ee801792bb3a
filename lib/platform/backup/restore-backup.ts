import { json } from "node:stream/consumers";
import { Refusal } from "@/lib/core/errors";
import { LIVE_STATUSES } from "@/lib/core/jobs/progress";
import { environment } from "@/lib/platform/environment";
import { connectInstallation } from "@/lib/platform/installation";
import { withLocks } from "@/lib/platform/locks";
import {
  applyMigrations,
  currentFormat,
  MIGRATION_LOCK,
  refuseNewer,
  storedFormat,
} from "@/lib/platform/postgres/migrate";
import { findSecret, saveSecret, secretFile } from "@/lib/platform/secrets";
import { type Entry, isArchive, readArchive } from "./archive";
import { inOwnTransaction, listTables, readSequences, suspendRules, type Transaction } from "./catalogue";
import { LAYOUT, MANIFEST, type Manifest, manifest } from "./manifest";
import { stageModels } from "./model-entries";
import { storePart, tableOf, unpackPart } from "./table-entries";

export interface RestoreOptions {
  passphrase: string;
  /** Leaves the database in the backup's own format, for the release that made it. */
  keepFormat?: boolean;
  signal?: AbortSignal;
  /** The bytes read so far. */
  onBytes?(done: number): void;
}

const notABackup = (file: string) => new Refusal("invalid", `${file} is not a MilBench backup.`);

async function openBackup(file: string, { passphrase, onBytes }: RestoreOptions) {
  if (!(await isArchive(file))) throw notABackup(file);
  const entries = await readArchive(file, passphrase, onBytes);
  const { value: first } = await entries.next();
  if (first?.name !== MANIFEST) throw notABackup(file);
  const facts = await json(first.content);
  refuseNewer(Object(facts).layout > LAYOUT ? Number.POSITIVE_INFINITY : Object(facts).format, "backup");
  return { facts: manifest.parse(facts), entries };
}

async function refuseOccupied(tx: Transaction, { secret }: Manifest): Promise<void> {
  const { DATABASE_URL, MILBENCH_HOME, MILBENCH_SECRET } = environment();
  if ((await listTables(tx)).length > 0) {
    const problem = DATABASE_URL
      ? "The database of DATABASE_URL is not empty. Name a new one"
      : `${MILBENCH_HOME} holds an installation. Move it aside, or set MILBENCH_HOME to a new folder`;
    throw new Refusal("conflict", `${problem}, and restore before the first start.`);
  }
  if ((findSecret() ?? secret) === secret) return;
  const fix = MILBENCH_SECRET ? "Unset MILBENCH_SECRET" : `Move ${secretFile()} aside`;
  throw new Refusal("conflict", `The backup brings its own secret, and this host has another. ${fix}.`);
}

/** Gives the tables that it passed over: those that someone else had put in the same database. */
async function fillTables(tx: Transaction, facts: Manifest, entries: AsyncIterable<Entry>, addFile: AddFile) {
  const own = (await listTables(tx)).map(({ name }) => name);
  const resumeRules = await suspendRules(tx);
  // A migration may have stored rows, which the backup has too.
  for (const name of own) await tx`truncate public.${tx(name)}`;
  let storing: Promise<void> | undefined;
  for await (const entry of entries) {
    const table = facts.tables.find(({ name }) => name === tableOf(entry));
    if (!table) {
      await addFile(entry);
      continue;
    }
    // The next part is unpacked while this one is stored. A failure is thrown by the next wait.
    const rows = await unpackPart(entry);
    await storing;
    storing = own.includes(table.name) ? storePart(tx, table, rows) : undefined;
    storing?.catch(() => {});
  }
  await storing;
  await resumeRules();
  const sequences = (await readSequences(tx)).map(({ name }) => name);
  for (const { name, value, used } of facts.sequences.filter(({ name }) => sequences.includes(name)))
    await tx`select setval(format('public.%I', ${name}::text), ${value}, ${used})`;
  for (const name of own) await tx`analyze public.${tx(name)}`;
  return facts.tables.map(({ name }) => name).filter((name) => !own.includes(name));
}

type AddFile = (entry: Entry) => Promise<void>;

/** Fills an empty installation in one transaction, so that a failure leaves it empty. */
export async function restoreBackup(file: string, options: RestoreOptions) {
  const { facts, entries } = await openBackup(file, options);
  const installation = await connectInstallation();
  const models = stageModels();
  async function restore(tx: Transaction) {
    await refuseOccupied(tx, facts);
    await applyMigrations(tx, 0, facts.format);
    const skipped = await fillTables(tx, facts, entries, models.add);
    // Release 0.1.0 takes up a job that has no message in the queue only if a command seems to have left it.
    if (options.keepFormat) await tx`update jobs set attended = true where status in ${tx(LIVE_STATUSES)}`;
    else await applyMigrations(tx, facts.format, currentFormat());
    // Before the commit, as the database is useless without it.
    if (!findSecret()) saveSecret(facts.secret);
    await models.keep();
    const upgraded = !options.keepFormat && facts.format < currentFormat();
    return { madeAt: facts.madeAt, tables: facts.tables.length - skipped.length, skipped, upgraded };
  }
  try {
    // Asked first, as it alone says why a database cannot be reached.
    await storedFormat();
    const work = () => inOwnTransaction("read write", options.signal, restore);
    return await withLocks([MIGRATION_LOCK], work, options.signal);
  } finally {
    await models.discard();
    await installation.close();
  }
}
