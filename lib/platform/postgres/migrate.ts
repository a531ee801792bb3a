import { readMigrationFiles } from "drizzle-orm/migrator";
import type postgres from "postgres";
import { connection } from "@/db/client";
import { Refusal } from "@/lib/core/errors";
import { withLocks } from "@/lib/platform/locks";
import { programPath } from "@/lib/platform/program";

/** Held by whatever changes the tables' shape, or needs it to stay as it is. */
export const MIGRATION_LOCK = "migration";

const UNDEFINED_TABLE = "42P01";

const knownMigrations = () => readMigrationFiles({ migrationsFolder: programPath("db", "migrations") });

/** A format is named by the time stamp of its last migration. */
export const currentFormat = () => knownMigrations().at(-1)?.folderMillis ?? 0;

/** The database's format, or 0 if it has no tables yet. */
export async function storedFormat(): Promise<number> {
  try {
    const [row] = await connection().pool`select max(created_at) as at from drizzle.__drizzle_migrations`;
    return Number(row?.at ?? 0);
  } catch (cause) {
    const { code = "", message } = cause as { code?: string; message: string };
    if (code === UNDEFINED_TABLE) return 0;
    const fix = /CERT|UNABLE_TO_VERIFY/.test(code)
      ? "If your site has its own authority, set NODE_EXTRA_CA_CERTS to its bundle."
      : "Check DATABASE_URL.";
    throw new Refusal("unavailable", `The database cannot be opened (${message || code}). ${fix}`, { cause });
  }
}

export function refuseNewer(format: number, what: "database" | "backup"): void {
  if (format <= currentFormat()) return;
  throw new Refusal(
    "invalid",
    `This ${what} was written by a newer MilBench. Upgrade the program to open it.`,
  );
}

/** Keeps Drizzle's own record, but in the caller's transaction, so that a restore can put rows in between. */
export async function applyMigrations(tx: postgres.TransactionSql, from: number, to: number): Promise<void> {
  await tx`create schema if not exists drizzle`;
  await tx`create table if not exists drizzle.__drizzle_migrations
    (id serial primary key, hash text not null, created_at bigint)`;
  for (const { sql, hash, folderMillis } of knownMigrations()) {
    if (folderMillis <= from || folderMillis > to) continue;
    for (const statement of sql) await tx.unsafe(statement);
    await tx`insert into drizzle.__drizzle_migrations (hash, created_at) values (${hash}, ${folderMillis})`;
  }
}

export async function migrateDatabase(): Promise<void> {
  if ((await storedFormat()) === currentFormat()) return;
  await withLocks([MIGRATION_LOCK], async () => {
    const format = await storedFormat();
    refuseNewer(format, "database");
    await connection()
      .pool.begin((tx) => applyMigrations(tx, format, currentFormat()))
      .catch((cause) => {
        const problem = `The database could not be brought up to date, and is unchanged: ${cause.message}.`;
        throw new Refusal("unavailable", `${problem} \`milbench doctor\` checks it.`, { cause });
      });
  });
}
