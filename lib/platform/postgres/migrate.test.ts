import { expect, onTestFinished, test } from "vitest";
import { connectDatabase, disconnectDatabase } from "@/db/client";
import journal from "@/db/migrations/meta/_journal.json";
import { contentOf, onDatabase, storedRelease } from "@/e2e/releases/stored";
import { migrateDatabase } from "./migrate";

test("a failed upgrade changes nothing, and of three starts at once only one migrates", async () => {
  const { DATABASE_URL: url } = (await storedRelease("0.1.0")).place;
  connectDatabase(url);
  onTestFinished(disconnectDatabase);
  const lastStep = `check (created_at <> ${journal.entries.at(-1).when})`;
  const alter = (how) =>
    onDatabase(url, (sql) => sql.unsafe(`alter table drizzle.__drizzle_migrations ${how}`));
  await alter(`add constraint fault ${lastStep}`);
  const before = await contentOf(url);
  await expect(migrateDatabase()).rejects.toThrow("is unchanged");
  expect(await contentOf(url)).toEqual(before);

  await alter("drop constraint fault");
  await Promise.all([migrateDatabase(), migrateDatabase(), migrateDatabase()]);
  expect((await contentOf(url)).tables.__drizzle_migrations).toHaveLength(journal.entries.length);
});
