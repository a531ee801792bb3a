const DATABASE_AWAY = "The database cannot be reached.";
const DISK_FULL = "A disk of MilBench's is full, and an administrator must make room.";

/** PostgreSQL's classes 08 (connection), 53 (resources) and 57P (shutdown), and postgres.js's own codes. */
const AWAY_CODES = /^(08...|53...|57P0[1-3]|CONNECTION_(CLOSED|ENDED|DESTROYED)|CONNECT_TIMEOUT)$/;
const SOCKET_CODES = /^E(CONNREFUSED|CONNRESET|PIPE|TIMEDOUT|HOSTUNREACH|NETUNREACH)$/;

/** The cause in plain words, if an error is no fault of the work's and will pass. */
export function outsideTrouble(error: unknown): string | undefined {
  if (!(error instanceof Error)) return undefined;
  const code = String((error as NodeJS.ErrnoException).code);
  if (code === "53100" || code === "ENOSPC" || code === "EDQUOT") return DISK_FULL;
  // Other servers' socket errors never come this far: the outbound module words them.
  if (AWAY_CODES.test(code) || SOCKET_CODES.test(code)) return DATABASE_AWAY;
  return outsideTrouble(error.cause);
}
