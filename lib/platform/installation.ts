import fs from "node:fs";
import path from "node:path";
import { connectDatabase, disconnectDatabase } from "@/db/client";
import { environment } from "./environment";
import { migrateDatabase } from "./postgres/migrate";
import { openPrivateServer } from "./postgres/private-server";
import { checkSecret } from "./secrets";

export interface Installation {
  databaseUrl: string;
  close(): Promise<void>;
}

/** False where connecting would make a new private database. */
export function hasDatabase(): boolean {
  const { DATABASE_URL, MILBENCH_HOME } = environment();
  return DATABASE_URL !== undefined || fs.existsSync(path.join(MILBENCH_HOME, "postgres", "data"));
}

/** Connects to the database and leaves its content as it is, whichever release made it. */
export async function connectInstallation(): Promise<Installation> {
  const { DATABASE_URL, MILBENCH_HOME } = environment();
  const server = DATABASE_URL ? { url: DATABASE_URL, release() {} } : await openPrivateServer(MILBENCH_HOME);
  connectDatabase(server.url);
  async function close() {
    await disconnectDatabase();
    await server.release();
  }
  return { databaseUrl: server.url, close };
}

/** Makes the database ready for this process: running, migrated, and matched with the secret. */
export async function openInstallation(): Promise<Installation> {
  const installation = await connectInstallation();
  try {
    await migrateDatabase();
    await checkSecret();
  } catch (error) {
    await installation.close();
    throw error;
  }
  return installation;
}
