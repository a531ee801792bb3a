import { sql } from "drizzle-orm";
import { expect, test } from "vitest";
import { db } from "@/db/client";
import { withInstallation } from "@/e2e/support/installation";

withInstallation();

test("a question of a set that has no statistics yet is found by its key", async () => {
  const plan = await db().transaction(async (tx) => {
    await tx.execute(
      sql`create temp table questions (like public.questions including indexes) on commit drop`,
    );
    await tx.execute(sql`insert into questions (prompt_set_id, prefix_id, position, variant, text, details)
      select 1, 0, n, 0, '', '' from generate_series(1, 5000) n`);
    await tx.execute(sql`analyze questions`);
    return tx.execute(
      sql`explain select text from questions where prompt_set_id = 2 and position = 7 and variant = 0`,
    );
  });
  expect(JSON.stringify(plan)).toContain("Index Scan using questions_pkey");
});
