import { randomBytes } from "node:crypto";
import { mkdtemp, readdir, readFile, rm, writeFile } from "node:fs/promises";
import os from "node:os";
import path from "node:path";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { startHubServer } from "@/e2e/servers/hub-server";
import { downloadFile, listFiles, resolveRepository } from "./index";

const parquet = randomBytes(300_000);
const files = {
  "README.md": "# Card",
  "all/test 1#.parquet": parquet,
  "all/dev.parquet": "dev",
  "empty.txt": "",
};
let hub;
let folder;

beforeEach(async () => {
  hub = await startHubServer({
    repositories: {
      "datasets/acme/quiz": { files, cardData: { license: "mit" } },
      "datasets/acme/escape": { files: { "../outside.txt": "x" } },
      "models/acme/gated": { files, access: "gated" },
      "models/acme/private": { files, access: "private" },
    },
    token: "secret",
    pageSize: 2,
  });
  folder = await mkdtemp(path.join(os.tmpdir(), "milbench-hub-"));
  vi.stubEnv("HF_ENDPOINT", hub.url);
  vi.stubEnv("HF_TOKEN", "");
});

afterEach(async () => {
  vi.unstubAllEnvs();
  await hub.close();
  await rm(folder, { recursive: true });
});

async function download(options = {}, source = { kind: "dataset", name: "acme/quiz" }) {
  const repository = await resolveRepository(source);
  const file = (await listFiles(repository)).find(({ size }) => size === parquet.length);
  return downloadFile(repository, file, folder, options);
}

const fromStorage = () => hub.requests.filter(({ host }) => host === "storage");

test("pins the commit, lists every page and downloads every file", async () => {
  const repository = await resolveRepository({ kind: "dataset", name: "acme/quiz" });
  expect(repository.cardData).toEqual({ license: "mit" });
  const listed = await listFiles(repository);
  expect(listed.map((file) => file.path)).toEqual(Object.keys(files));
  expect(await listFiles(repository, "all/")).toEqual(listed.slice(1, 3));
  for (const file of listed) {
    const saved = await readFile(await downloadFile(repository, file, folder));
    expect(saved.equals(Buffer.from(files[file.path]))).toBe(true);
  }
  expect(hub.requests.slice(1).filter((request) => !request.path.includes(repository.sha))).toEqual([]);
});

test("sends the token to the Hub, and neither to storage nor along a paging link", async () => {
  vi.stubEnv("HF_TOKEN", "secret");
  hub.faults.pageFromStorage = true;
  await download({}, { kind: "model", name: "acme/private" });
  expect(fromStorage().map((request) => request.path.includes("/tree/"))).toEqual([true, true, false]);
  for (const { host, authorization } of hub.requests) {
    expect(authorization).toBe(host === "hub" ? "Bearer secret" : undefined);
  }
});

test.each([false, true])("finishes an interrupted download (range ignored: %s)", async (ignoreRange) => {
  Object.assign(hub.faults, { cutAfter: 1000, ignoreRange });
  await expect(download()).rejects.toThrow(/interrupted/);
  expect(await readdir(path.join(folder, "all"))).toEqual([expect.stringMatching(/\.partial$/)]);
  const progress = [];
  expect((await readFile(await download({ onBytes: (done) => progress.push(done) }))).equals(parquet)).toBe(
    true,
  );
  expect(fromStorage().at(-1).range).toBe("bytes=1000-");
  expect(progress.at(-1)).toBe(parquet.length);
});

test("keeps nothing of a damaged download", async () => {
  hub.faults.corrupt = true;
  await expect(download()).rejects.toThrow(/does not match its hash/);
  expect(await readdir(path.join(folder, "all"))).toEqual([]);
});

test("fetches once for simultaneous callers, and again only if the copy has changed", async () => {
  const [saved] = await Promise.all([download(), download(), download()]);
  expect(fromStorage()).toHaveLength(1);
  await writeFile(saved, Buffer.alloc(parquet.length));
  expect((await readFile(await download())).equals(parquet)).toBe(true);
});

test("stops when cancelled", async () => {
  const cancel = new AbortController();
  const downloading = download({
    signal: cancel.signal,
    onBytes: () => cancel.abort(new Error("Cancelled")),
  });
  await expect(downloading).rejects.toThrow("Cancelled");
});

test("refuses a file name that leads out of the folder", async () => {
  const repository = await resolveRepository({ kind: "dataset", name: "acme/escape" });
  const [file] = await listFiles(repository);
  await expect(downloadFile(repository, file, path.join(folder, "inner"))).rejects.toThrow(/leads out/);
  expect(await readdir(folder)).toEqual([]);
});

test.each([
  [{ kind: "dataset", name: "acme/quizz" }, /acme\/quizz was not found.*spelling/],
  [{ kind: "model", name: "acme/private" }, /not found.*HF_TOKEN/],
  [{ kind: "model", name: "acme/gated" }, /is gated.*HF_TOKEN/],
  [{ kind: "dataset", name: "acme/quiz", revision: "refs/pr/9" }, /no such revision/],
  [{ kind: "dataset", name: "../whoami" }, /owner\/name/],
])("explains why %j cannot be downloaded", async (source, message) => {
  await expect(download({}, source)).rejects.toThrow(message);
});

test("points to a local path when the Hub cannot be reached", async () => {
  await hub.close();
  await expect(download()).rejects.toThrow(/Could not reach.*give its path/);
});
