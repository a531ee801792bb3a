import { randomBytes } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { FIXTURES } from "@/e2e/releases/recording";
import {
  contentOf,
  emptyPlace,
  enter,
  newFolder,
  onDatabase,
  open,
  storedRelease,
} from "@/e2e/releases/stored";
import { operator } from "@/e2e/support/evaluating";
import { openInstallation } from "@/lib/platform/installation";
import { openPrivateServer } from "@/lib/platform/postgres/private-server";
import { entryOf, writeArchive } from "./archive";
import { restoreBackup, writeBackup } from "./index";

const KEY = { passphrase: "a passphrase for tests", workFactor: 4 };
const MODEL = "models/hub/owner/name/model.gguf";

const upgrade = async () => (await openInstallation()).close();
const filesOf = ({ MILBENCH_HOME }) => fs.readdirSync(MILBENCH_HOME);

async function backedUp({ upgraded = false, megabytes = 0 } = {}) {
  const release = await storedRelease("0.1.0");
  const { place } = release;
  enter(place);
  if (upgraded) await upgrade();
  for (let position = 1; position <= megabytes; position++) {
    const data = randomBytes(2 ** 20);
    await onDatabase(
      place.DATABASE_URL,
      (sql) => sql`insert into file_chunks select id, ${position}, ${data} from files limit 1`,
    );
  }
  fs.mkdirSync(path.dirname(path.join(place.MILBENCH_HOME, MODEL)), { recursive: true });
  fs.writeFileSync(path.join(place.MILBENCH_HOME, MODEL), "weights");
  const file = path.join(newFolder(), "milbench.backup");
  await writeBackup(file, KEY);
  return { ...release, file };
}

async function restoredTo(place, file, options = {}) {
  enter(place);
  await restoreBackup(file, { ...KEY, ...options });
  return contentOf(place.DATABASE_URL);
}

test("a restored backup equals its source, on another PostgreSQL and back again", async () => {
  const { place, file } = await backedUp({ upgraded: true, megabytes: 3 });
  const source = await contentOf(place.DATABASE_URL);
  expect(fs.readFileSync(file, "latin1")).not.toMatch(/manifest|weights|held-exam/);

  const bundled = { MILBENCH_HOME: newFolder() };
  vi.stubEnv("MILBENCH_POSTGRES_BIN", "bundled");
  const server = await openPrivateServer(bundled.MILBENCH_HOME);
  onTestFinished(server.release);
  enter(bundled);
  expect(await restoreBackup(file, KEY)).toMatchObject({ skipped: [], upgraded: false });
  expect(await contentOf(server.url)).toEqual(source);

  await writeBackup(file, KEY);
  const last = await emptyPlace();
  expect(await restoredTo(last, file)).toEqual(source);
  for (const name of ["secret", MODEL]) {
    const [restored, original] = [last, place].map((at) =>
      fs.readFileSync(path.join(at.MILBENCH_HOME, name), "utf8"),
    );
    expect(restored).toBe(original);
  }
  await open(last);
  // The test server refuses a call without the stored key.
  const [{ id }] = await operator.servers.list();
  expect(JSON.stringify(await operator.servers.offered({ id }))).toContain("second");
});

test("an earlier release's database is backed up as it is, and restored upgraded or in its own format", async () => {
  const { place, file, unfinished } = await backedUp();
  const old = await contentOf(place.DATABASE_URL);
  expect(old.tables.__drizzle_migrations).toHaveLength(2);
  await upgrade();
  expect(await restoredTo(await emptyPlace(), file)).toEqual(await contentOf(place.DATABASE_URL));
  old.tables.jobs.find(({ id }) => id === unfinished).attended = true;
  expect(await restoredTo(await emptyPlace(), file, { keepFormat: true })).toEqual(old);
});

test("a backup in the first layout is restored", async () => {
  const { tables } = await restoredTo(await emptyPlace(), path.join(FIXTURES, "../layout-1.backup"));
  expect(tables.datasets.map(({ name }) => name)).toContain("held-exam");
  expect(tables.answers).toHaveLength(76);
});

test("what is written during a backup is wholly outside it", async () => {
  const { place, file } = await backedUp({ megabytes: 1 });
  const before = await contentOf(place.DATABASE_URL);
  await onDatabase(place.DATABASE_URL, async (sql) => {
    // The backup waits at this table, with its snapshot taken, until the change has committed.
    await sql`begin`;
    await sql`lock table runs`;
    const change = sql.unsafe("delete from answers; delete from runs; delete from votes; commit");
    const onBytes = () => void change.execute();
    await writeBackup(file, { ...KEY, onBytes });
  });
  expect((await contentOf(place.DATABASE_URL)).tables.runs).toEqual([]);
  const { tables } = await restoredTo(await emptyPlace(), file, { keepFormat: true });
  for (const name of ["answers", "runs", "votes"]) expect(tables[name]).toEqual(before.tables[name]);
});

test("a wrong passphrase, or a cut, altered, newer or foreign file, changes nothing", async () => {
  const { file } = await backedUp({ megabytes: 1 });
  const bytes = fs.readFileSync(file);
  const flipped = (at) => Buffer.from(bytes).fill(bytes.at(at) ^ 1, at, at + 1);
  const place = await emptyPlace();
  async function expectRefused(message, options = {}) {
    await expect(restoredTo(place, file, options)).rejects.toThrow(message);
    expect([(await contentOf(place.DATABASE_URL)).tables, filesOf(place)]).toEqual([{}, []]);
  }
  await expectRefused("not the backup's passphrase", { passphrase: "another" });
  const atChunkEnd = bytes.indexOf("\n", bytes.indexOf("\n---") + 1) + 1 + 16 + 3 * (65_536 + 16);
  for (const spoilt of [
    ...[40, 1000, atChunkEnd, bytes.length - 1].map((end) => bytes.subarray(0, end)),
    ...[500_000, bytes.length - 1].map(flipped),
    Buffer.concat([bytes, Buffer.from("more")]),
  ]) {
    fs.writeFileSync(file, spoilt);
    await expectRefused("cut short or altered");
  }
  for (const newer of [{ format: 9e15 }, { layout: 2 }]) {
    await writeArchive(file, [entryOf("manifest.json", Buffer.from(JSON.stringify(newer)))], KEY);
    await expectRefused("newer MilBench");
  }
  fs.writeFileSync(file, "Question,Answer");
  await expectRefused("not a MilBench backup");
});

test("restore leaves an installation, and another secret, alone", async () => {
  const { place, file } = await backedUp();
  const before = await contentOf(place.DATABASE_URL);
  await expect(restoredTo(place, file)).rejects.toThrow("not empty");
  expect(await contentOf(place.DATABASE_URL)).toEqual(before);
  const other = await emptyPlace();
  fs.writeFileSync(path.join(other.MILBENCH_HOME, "secret"), "of another database");
  await expect(restoredTo(other, file)).rejects.toThrow("this host has another");
});

test("a failed backup leaves the last good one, and nothing else", async () => {
  const { place, file } = await backedUp({ megabytes: 12 });
  const good = fs.readFileSync(file);
  const stop = new AbortController();
  await onDatabase(place.DATABASE_URL, async (sql) => {
    // No backup can end before its fault has struck.
    await sql`begin`;
    await sql`lock table votes`;
    const hangUp = sql`select pg_terminate_backend(pid) from pg_stat_activity
      where datname = current_database() and query like 'copy%'`;
    for (const fault of [
      { signal: stop.signal, onBytes: (done) => done > 1e6 && stop.abort() },
      { onBytes: (done) => done > 1e6 && hangUp.execute() },
    ])
      await expect(writeBackup(file, { ...KEY, ...fault })).rejects.toThrow();
    await sql`rollback`;
  });
  fs.writeFileSync(path.join(place.MILBENCH_HOME, "secret"), "not its secret");
  await expect(writeBackup(file, KEY)).rejects.toThrow("not the secret");
  for (const empty of [await emptyPlace(), { MILBENCH_HOME: newFolder() }]) {
    enter(empty);
    await expect(writeBackup(file, KEY)).rejects.toThrow("no installation");
    expect(filesOf(empty)).toEqual([]);
  }
  enter(place);
  await expect(writeBackup(path.join(place.MILBENCH_HOME, "secret"), KEY)).rejects.toThrow("is not a backup");
  expect(fs.readdirSync(path.dirname(file))).toEqual(["milbench.backup"]);
  expect(fs.readFileSync(file).equals(good)).toBe(true);
});
