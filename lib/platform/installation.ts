import { connectDatabase, disconnectDatabase } from "@/db/client";
import { environment } from "./environment";
import { migrateDatabase } from "./postgres/migrate";
import { openPrivateServer } from "./postgres/private-server";
import { checkSecret } from "./secrets";

export interface Installation {
  databaseUrl: string;
  close(): Promise<void>;
}

/** Makes the database ready for this process: running, migrated, and matched with the secret. */
export async function openInstallation(): Promise<Installation> {
  const { DATABASE_URL, MILBENCH_HOME } = environment();
  const server = DATABASE_URL ? { url: DATABASE_URL, release() {} } : await openPrivateServer(MILBENCH_HOME);
  async function close() {
    await disconnectDatabase();
    await server.release();
  }
  try {
    connectDatabase(server.url);
    await migrateDatabase();
    await checkSecret();
  } catch (error) {
    await close();
    throw error;
  }
  return { databaseUrl: server.url, close };
}
