import { readdirSync, readFileSync } from "node:fs";
import { generateDrizzleJson, generateMigration } from "drizzle-kit/api";
import { expect, test } from "vitest";

test("the migrations are up to date with the schema", async () => {
  const files = readdirSync("db/schema").map((file) => import(`./schema/${file.replace(/\.ts$/, "")}.ts`));
  const tables = Object.assign({}, ...(await Promise.all(files)));
  const newest = readdirSync("db/migrations/meta")
    .filter((file) => file.endsWith("snapshot.json"))
    .sort()
    .at(-1);
  const migrated = JSON.parse(readFileSync(`db/migrations/meta/${newest}`, "utf8"));
  expect(
    await generateMigration(migrated, generateDrizzleJson(tables, migrated.id, undefined, "snake_case")),
  ).toEqual([]);
});
