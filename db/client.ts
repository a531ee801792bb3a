import type { PgDatabase } from "drizzle-orm/pg-core";
import { drizzle, type PostgresJsQueryResultHKT } from "drizzle-orm/postgres-js";
import postgres from "postgres";

/** The database, or a transaction on it. */
export type Database = PgDatabase<PostgresJsQueryResultHKT>;

interface Connection {
  url: string;
  db: Database;
  pool: postgres.Sql;
  /** Apart from `pool`, so that sessions waiting for locks can never starve queries. */
  lockPool: postgres.Sql;
}

// Next.js loads this module once per bundle; all of them share one pool.
const shared = globalThis as { milbenchConnection?: Connection };

/** Seconds between attempts to connect. The library's own grow to 20, long after a restart is over. */
export const backoff = (retries: number) => Math.min(retries / 10, 1);

export function connectDatabase(url: string): Connection {
  const usual = { onnotice: () => {}, backoff };
  const pool = postgres(url, { ...usual, max: 10, idle_timeout: 60, connection: { jit: "off" } });
  const lockPool = postgres(url, {
    ...usual,
    max: 96,
    idle_timeout: 10,
    max_lifetime: null,
    // A worker whose host dies must lose its locks in seconds, not hours.
    connection: { tcp_keepalives_idle: 10, tcp_keepalives_interval: 3, tcp_keepalives_count: 3 },
  });
  shared.milbenchConnection = { url, pool, lockPool, db: drizzle(pool, { casing: "snake_case" }) };
  return shared.milbenchConnection;
}

export function connection(): Connection {
  if (shared.milbenchConnection) return shared.milbenchConnection;
  const url = process.env.DATABASE_URL;
  if (!url) throw new Error("No database is open. Start the portal with `milbench serve`.");
  return connectDatabase(url);
}

export function db(): Database {
  return connection().db;
}

export async function disconnectDatabase(): Promise<void> {
  const open = shared.milbenchConnection;
  shared.milbenchConnection = undefined;
  await Promise.all([open?.pool.end({ timeout: 2 }), open?.lockPool.end({ timeout: 0 })]);
}
