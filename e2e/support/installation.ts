import { randomUUID } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import postgres from "postgres";
import { afterAll, beforeAll } from "vitest";
import { db } from "@/db/client";
import { users } from "@/db/schema/accounts";
import { OPERATOR } from "@/lib/core/access/actor";
import { openInstallation } from "@/lib/platform/installation";
import { closeQueue } from "@/lib/platform/jobs/queue";

/** Gives the calling test file an empty, migrated installation, which child processes inherit. */
export function withInstallation() {
  const home = mkdtempSync(path.join(os.tmpdir(), "milbench-test-"));
  let installation;
  beforeAll(async () => {
    const name = `test_${randomUUID().replaceAll("-", "")}`;
    const server = postgres(process.env.MILBENCH_TEST_POSTGRES);
    await server`create database ${server(name)}`;
    await server.end();
    process.env.DATABASE_URL = new URL(name, process.env.MILBENCH_TEST_POSTGRES).href;
    process.env.MILBENCH_HOME = home;
    process.env.MILBENCH_DEBUG = "1";
    installation = await openInstallation();
  });
  afterAll(async () => {
    await closeQueue();
    await installation?.close();
    rmSync(home, { recursive: true, force: true });
  });
  return { home };
}

/** The context in which `actor` calls an operation; null is the signed-out visitor. */
export const callerFor = (actor) => ({ identify: async () => actor });

export const operatorCaller = { ...callerFor(OPERATOR), attendsJobs: true };

/** Stores a user with these roles, and gives them as an actor. */
export async function addUser(...roles) {
  const email = `${roles.join("-")}-${randomUUID().slice(0, 8)}@example.test`;
  const [user] = await db().insert(users).values({ email, name: email, roles }).returning();
  return { kind: "user", id: user.id, email, name: email, roles, via: "session", address: null };
}
