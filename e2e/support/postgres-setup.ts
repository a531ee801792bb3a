import { mkdtempSync, rmSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { openPrivateServer } from "@/lib/platform/postgres/private-server";

/** One real PostgreSQL for a whole Vitest run; each test file makes a database of its own on it. */
export default async function setUp() {
  const home = mkdtempSync(path.join(os.tmpdir(), "milbench-postgres-"));
  const server = await openPrivateServer(home);
  process.env.MILBENCH_TEST_POSTGRES = server.url;
  const scratch = mkdtempSync(path.join(os.tmpdir(), "milbench-files-"));
  process.env.MILBENCH_TEST_SCRATCH = scratch;
  return async () => {
    await server.release();
    for (const folder of [home, scratch]) rmSync(folder, { recursive: true, force: true });
  };
}
