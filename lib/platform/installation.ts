import fs from "node:fs";
import path from "node:path";
import { connectDatabase, disconnectDatabase } from "@/db/client";
import { Refusal } from "@/lib/core/errors";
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

/** Root would leave files there that the installation's own user could not open, and it would not start again. */
function refuseRootInAnothersFolder(home: string): void {
  if (process.getuid?.() !== 0) return;
  const owner = ["postgres.json", "secret"]
    .map(
      (name) =>
        fs.statSync(path.join(/* turbopackIgnore: true */ home, name), { throwIfNoEntry: false })?.uid,
    )
    .find(Boolean);
  if (!owner) return;
  throw new Refusal(
    "invalid",
    `The installation in ${home} belongs to the user with the id ${owner}, who could not use what root writes there. Run this as that user.`,
  );
}

/** Connects to the database and leaves its content as it is, whichever release made it. */
export async function connectInstallation(): Promise<Installation> {
  const { DATABASE_URL, MILBENCH_HOME } = environment();
  refuseRootInAnothersFolder(MILBENCH_HOME);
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
