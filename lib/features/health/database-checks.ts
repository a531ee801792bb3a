import { connection } from "@/db/client";
import { only } from "@/db/rows";
import { environment } from "@/lib/platform/environment";
import { countWorkers } from "@/lib/platform/jobs/queue";
import { OLDEST_MAJOR } from "@/lib/platform/postgres/binaries";
import { currentFormat, refuseNewer, storedFormat } from "@/lib/platform/postgres/migrate";
import { matchSecret } from "@/lib/platform/secrets";
import { failed, ok, type Verdict, warning } from "./finding";

export async function checkDatabase(): Promise<Verdict> {
  await storedFormat();
  const { major, encoding, writes } = only(
    await connection().pool`select current_setting('server_version_num')::int / 10000 as major,
      current_setting('server_encoding') as encoding,
      has_database_privilege(current_database(), 'create') and has_schema_privilege('public', 'create')
        and current_setting('transaction_read_only') = 'off' as writes`,
  );
  if (major < OLDEST_MAJOR) return failed(`PostgreSQL ${major} is too old. Use ${OLDEST_MAJOR} or later.`);
  if (encoding !== "UTF8") return failed(`Its encoding is ${encoding}. Make it with ENCODING 'UTF8'.`);
  if (!writes) return failed("The role may not make tables. Name a writable database that the role owns.");
  const { hostname, searchParams } = new URL(connection().url);
  const isLocal = ["", "localhost", "127.0.0.1", "[::1]"].includes(hostname);
  if (!isLocal && (searchParams.get("sslmode") ?? process.env.PGSSLMODE) !== "verify-full")
    return warning("The server's certificate is not checked. Add sslmode=verify-full to DATABASE_URL.");
  return ok(`${environment().DATABASE_URL ? "A" : "The private"} PostgreSQL ${major} answers.`);
}

export function checkFormat(format: number): Verdict {
  refuseNewer(format, "database");
  if (format === 0) return warning("The database is empty. Run `milbench serve`, or `milbench restore`.");
  if (format === currentFormat()) return ok("It is this release's.");
  return warning(
    "An earlier release made the database, and the next start upgrades it. Run `milbench backup` first.",
  );
}

export async function checkStoredSecret(): Promise<Verdict> {
  if (await matchSecret()) return ok("It is the one that the database was made with.");
  return warning("The database has none yet. Run `milbench serve`.");
}

export async function checkWorkers(): Promise<Verdict> {
  const workers = await countWorkers();
  if (workers > 0) return ok(`${workers} running.`);
  return warning("None is running, so the portal's jobs wait. Run `milbench serve` or `milbench worker`.");
}
