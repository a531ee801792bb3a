import { randomBytes } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import postgres from "postgres";
import { scratchFolder } from "@/e2e/support/scratch";
import { formatBytes } from "@/lib/core/bytes";
import { openPrivateServer } from "@/lib/platform/postgres/private-server";
import { type Benchmark, timeAndMemory } from "./benchmark";
import { measureCommand } from "./clients";

const [ANSWERS, ROWS, FILE_MIB] = [2_000_000, 500_000, 100];

/** Answers and rows of the usual length, and a file that no compression helps. */
async function fill(sql: postgres.Sql): Promise<void> {
  await sql`insert into answers (run_id, position, variant, state, answer, metrics, reply)
    select n / 14000, n % 14000, 0, 'correct', 'A', '{"acc":1}', format(
      '{"top":[{"token":" A","logprob":%s},{"token":" B","logprob":%s},{"token":" C","logprob":%s},{"token":" D","logprob":%s}]}',
      -random(), -random(), -random(), -random())
    from generate_series(1, ${ANSWERS}::int) as n`;
  await sql`insert into dataset_rows (version_id, split, position, row_id, data)
    select 1, 'train', n, n, format('{"instruction":"Describe item %s.","output":"%s"}', n,
      repeat(md5(n::text) || ' is inspected before issue. ', 4))
    from generate_series(1, ${ROWS}::int) as n`;
  await sql`insert into files (name, kept) values ('noise', true)`;
  for (let position = 0; position < FILE_MIB; position++)
    await sql`insert into file_chunks select id, ${position}, ${randomBytes(2 ** 20)} from files`;
  await sql`vacuum analyze`;
}

const COUNTS =
  "select (select count(*) from answers), count(*), pg_database_size('postgres') from dataset_rows";

/** Both databases run already, so the memory is the command's own. */
export const backup: Benchmark = async () => {
  const file = path.join(scratchFolder(), "milbench.backup");
  async function installation() {
    const env = { MILBENCH_HOME: scratchFolder(), MILBENCH_PASSPHRASE: "a passphrase for timing" };
    const server = await openPrivateServer(env.MILBENCH_HOME);
    const sql = postgres(server.url, { max: 1 });
    const run = (...args: string[]) => measureCommand(args, env);
    const counts = async () => (await sql.unsafe(COUNTS).values()).flat().map(Number);
    return { sql, run, counts, close: () => sql.end().then(server.release) };
  }
  const [source, target] = [await installation(), await installation()];
  try {
    await source.run("user", "list");
    await fill(source.sql);
    const written = await source.run("backup", file);
    const restored = await target.run("restore", file);
    const [answers, rows, bytes = 0] = await target.counts();
    if (answers !== ANSWERS || rows !== ROWS) throw new Error("The restored database lacks rows.");
    const sizes = `${formatBytes(bytes)} of database to a file of ${formatBytes(fs.statSync(file).size)}`;
    return [
      { what: `Back up ${sizes}`, measured: timeAndMemory(written) },
      { what: "Restore it", measured: timeAndMemory(restored) },
    ];
  } finally {
    await Promise.all([source.close(), target.close()]);
  }
};
