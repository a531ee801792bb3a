import postgres from "postgres";
import { connection } from "@/db/client";
import type { Manifest, Table } from "./manifest";

export type Transaction = postgres.TransactionSql;

/** Text that any version of PostgreSQL reads back exactly, and no limit on how long it takes. */
const SESSION = {
  client_encoding: "UTF8",
  DateStyle: "ISO",
  IntervalStyle: "postgres",
  extra_float_digits: 3,
  statement_timeout: 0,
  idle_in_transaction_session_timeout: 0,
  row_security: "off",
};

/** A transaction on a connection of its own, which a failure or `signal` ends even in the middle of a copy. */
export async function inOwnTransaction<Result>(
  mode: string,
  signal: AbortSignal | undefined,
  work: (tx: Transaction) => Promise<Result>,
): Promise<Result> {
  const sql = postgres(connection().url, { max: 1, max_lifetime: null, onnotice() {} });
  const hangUp = () => sql.end({ timeout: 0 });
  signal?.throwIfAborted();
  signal?.addEventListener("abort", hangUp);
  let working: Promise<Result> | undefined;
  try {
    return (await sql.begin(mode, async (tx) => {
      for (const [name, value] of Object.entries(SESSION))
        await tx`select set_config(${name}, ${String(value)}, true)`;
      working = work(tx);
      // A rollback would wait for ever behind a copy that is still open.
      await working.catch(hangUp);
      return working;
    })) as Result;
  } catch (error) {
    // The work has files to clear away, and knows the better reason.
    await working;
    throw error;
  } finally {
    signal?.removeEventListener("abort", hangUp);
    await hangUp();
  }
}

/** Every table, with the columns that hold data of their own. */
export async function listTables(tx: Transaction): Promise<Table[]> {
  const tables = await tx<Table[]>`
    select relname::text as name, array_agg(attname::text order by attnum) as columns
    from pg_class join pg_attribute on attrelid = pg_class.oid
    where relnamespace = 'public'::regnamespace and relkind = 'r'
      and attnum > 0 and not attisdropped and attgenerated = ''
    group by relname order by relname`;
  return [...tables];
}

export async function readSequences(tx: Transaction): Promise<Manifest["sequences"]> {
  const rows = await tx<Manifest["sequences"]>`
    select sequencename::text as name, coalesce(last_value, start_value)::text as value,
      last_value is not null as used
    from pg_sequences where schemaname = 'public' order by 1`;
  return [...rows];
}

/**
 * Takes away the foreign keys, plain indexes and triggers, so that tables fill fast and in any order.
 * Gives the step that puts them back, which checks every key. Owning the tables is right enough for both.
 */
export async function suspendRules(tx: Transaction): Promise<() => Promise<void>> {
  const rules = await tx<{ suspend: string; resume: string }[]>`
    select format('alter table %s drop constraint %I', conrelid::regclass, conname) as suspend,
      format('alter table %s add constraint %I %s', conrelid::regclass, conname, pg_get_constraintdef(oid)) as resume
    from pg_constraint where connamespace = 'public'::regnamespace and contype = 'f'
    union all
    select format('drop index %s', indexrelid::regclass), pg_get_indexdef(indexrelid)
    from pg_index join pg_class on oid = indrelid
    where relnamespace = 'public'::regnamespace and not indisunique and not indisexclusion
    union all
    select format('alter table %s disable trigger %I', tgrelid::regclass, tgname),
      format('alter table %s enable trigger %I', tgrelid::regclass, tgname)
    from pg_trigger join pg_class on pg_class.oid = tgrelid
    where relnamespace = 'public'::regnamespace and not tgisinternal`;
  for (const { suspend } of rules) await tx.unsafe(suspend);
  return async () => {
    for (const { resume } of rules.toReversed()) await tx.unsafe(resume);
  };
}
