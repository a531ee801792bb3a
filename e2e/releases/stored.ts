import { randomUUID } from "node:crypto";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { gunzipSync } from "node:zlib";
import postgres from "postgres";
import { onTestFinished, vi } from "vitest";
import { startModelServer } from "@/e2e/servers/model-server";
import { openInstallation } from "@/lib/platform/installation";
import { closeQueue } from "@/lib/platform/jobs/queue";
import { MODEL_SERVER } from "./fill";
import { FIXTURES, STAND_INS } from "./recording";

export const RELEASES = fs.readdirSync(FIXTURES);

export async function onDatabase(url, work) {
  const sql = postgres(url, { max: 1, onnotice() {} });
  return work(sql).finally(() => sql.end());
}

export function newFolder() {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "milbench-test-"));
  onTestFinished(() => fs.rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** The settings of an empty installation, whose role owns its database and has no other right. */
export async function emptyPlace(server = process.env.MILBENCH_TEST_POSTGRES) {
  const name = `test_${randomUUID().replaceAll("-", "")}`;
  await onDatabase(server, async (sql) => {
    await sql.unsafe(`create role ${name} login password '${name}'`);
    await sql.unsafe(`create database ${name} owner ${name}`);
  });
  const url = Object.assign(new URL(name, server), { username: name, password: name });
  return { DATABASE_URL: url.href, MILBENCH_HOME: newFolder() };
}

export function enter(place) {
  for (const name of ["DATABASE_URL", "MILBENCH_HOME"]) vi.stubEnv(name, place[name]);
  onTestFinished(() => void vi.unstubAllEnvs());
}

export async function open(place) {
  enter(place);
  const installation = await openInstallation();
  onTestFinished(() => closeQueue().then(installation.close));
}

/** A release's stored installation as it left it, with its models on a test server, and its clock. */
export async function storedRelease(version) {
  const server = await startModelServer({ ...MODEL_SERVER, record: true });
  onTestFinished(server.close);
  const read = (name) =>
    String(gunzipSync(fs.readFileSync(path.join(FIXTURES, version, name))))
      .replaceAll(STAND_INS.server, new URL(server.url).host)
      .replaceAll(STAND_INS.provider, `${new URL(server.url).host}/provider`);
  const recorded = JSON.parse(read("recorded.json.gz"));
  const place = await emptyPlace();
  const dump = `set check_function_bodies = false; ${read("database.sql.gz")}`;
  await onDatabase(place.DATABASE_URL, (sql) => sql.unsafe(dump));
  fs.writeFileSync(path.join(place.MILBENCH_HOME, "secret"), recorded.secret, { mode: 0o600 });
  // Tokens expire, and idle accounts are shut.
  vi.useFakeTimers({ toFake: ["Date"], now: new Date(recorded.madeAt), shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());
  return { place, server, ...recorded };
}

/** Every row of every table, every sequence, and every rule, as they are in the database. */
export function contentOf(url) {
  return onDatabase(url, async (sql) => {
    await sql`set timezone = 'UTC'`;
    const tables = {};
    for (const { name, schema } of await sql`select tablename as name, schemaname as schema from pg_tables
      where schemaname in ('public', 'drizzle')`) {
      const rows = await sql`select to_json(t)::text as row from ${sql(schema)}.${sql(name)} as t`.values();
      tables[name] = rows
        .flat()
        .sort()
        .map((row) => JSON.parse(row));
    }
    const sequences =
      await sql`select sequencename, last_value from pg_sequences where schemaname = 'public'`.values();
    const rules = await sql`select indexdef from pg_indexes where schemaname = 'public'
      union all select conname || pg_get_constraintdef(oid) from pg_constraint
        where connamespace = 'public'::regnamespace and contype <> 'n'
      union all select tgname || tgenabled::text from pg_trigger where not tgisinternal`.values();
    return { tables, sequences: Object.fromEntries(sequences), rules: rules.flat().sort() };
  });
}
