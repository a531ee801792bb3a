import { readMigrationFiles } from "drizzle-orm/migrator";
import type { PostgresJsDatabase } from "drizzle-orm/postgres-js";
import { migrate } from "drizzle-orm/postgres-js/migrator";
import { connection, db } from "@/db/client";
import { Refusal } from "@/lib/core/errors";
import { withLocks } from "@/lib/platform/locks";
import { programPath } from "@/lib/platform/program";

const UNDEFINED_TABLE = "42P01";

async function newestApplied(): Promise<number> {
  try {
    const [row] = await connection().pool`select max(created_at) as at from drizzle.__drizzle_migrations`;
    return Number(row?.at ?? 0);
  } catch (cause) {
    const { code, message } = cause as { code?: string; message: string };
    if (code === UNDEFINED_TABLE) return 0;
    const problem = `The database cannot be opened (${message || code}). Check DATABASE_URL.`;
    throw new Refusal("unavailable", problem, { cause });
  }
}

export async function migrateDatabase(): Promise<void> {
  const config = { migrationsFolder: programPath("db", "migrations") };
  const newestKnown = readMigrationFiles(config).at(-1)?.folderMillis ?? 0;
  const applied = await newestApplied();
  if (applied > newestKnown) {
    throw new Refusal(
      "invalid",
      "This database was written by a newer MilBench. Upgrade the program to open it.",
    );
  }
  if (applied < newestKnown)
    await withLocks(["migration"], () => migrate(db() as PostgresJsDatabase, config));
}
