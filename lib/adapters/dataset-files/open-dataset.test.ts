import { mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { tableFromArrays, tableToIPC } from "@uwdata/flechette";
import { zipSync } from "fflate";
import { afterEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { drain, fileWith, folderWith, zipOf } from "@/e2e/data-files";
import { startHubServer } from "@/e2e/servers/hub-server";
import { openDataset } from "./index";

const open = (path, { subset, ...options }: any = {}) =>
  drain(openDataset({ kind: "path", path, subset }, options));
const row = (id) => `{"id":${id}}`;
afterEach(() => vi.unstubAllEnvs());

describe("benchmarks in their authors' layouts", () => {
  const mmlu = {
    "test/law_test.csv": '" Two\r\nlines ",None,1,2.0,NaN,D\n',
    "test/art_test.csv": "Who?,a,b,c,d,A\n",
    "val/art_val.csv": "When?,a,b,c,d,B\n",
    "dev/art_dev.csv": "Where?,a,b,c,d,C\n",
  };

  test("MMLU gets the Hub's columns, by subject, with its text untouched", async () => {
    const splits = await open(folderWith(mmlu), { subset: "all" });
    expect(Object.keys(splits).sort()).toEqual(["dev", "test", "validation"]);
    expect(splits.test).toEqual([
      '{"question":"Who?","subject":"art","choices":["a","b","c","d"],"answer":0}',
      '{"question":" Two\\r\\nlines ","subject":"law","choices":["None","1","2.0","NaN"],"answer":3}',
    ]);
  });

  test("a subset is one subject, and a split answers to the name it is asked by", async () => {
    const splits = await open(folderWith(mmlu), { subset: "art", splits: ["test", "valid", "train"] });
    expect(splits).toEqual({
      test: [expect.stringContaining("Who?")],
      valid: [expect.stringContaining("When?")],
    });
    await expect(open(folderWith(mmlu), { subset: "arts" })).rejects.toThrow(
      /no subset "arts".*all, art and law/,
    );
  });

  test("TruthfulQA keeps the order of options that look like integers", async () => {
    const path = fileWith("mc_task.json", '[{"question": "Q", "mc1_targets": {"10": 1, "2": 0}}]');
    expect((await open(path)).test).toEqual([
      '{"question":"Q","mc1_targets":{"choices":["10","2"],"labels":[1,0]}}',
    ]);
  });

  test("ARC's dev file is its validation split, and stays as it is for a task that names the file", async () => {
    const original =
      '{"id":"1","question":{"stem":"Q","choices":[{"text":"x","label":"A"}]},"answerKey":"A"}';
    const root = folderWith({ "ARC-Easy-Dev.jsonl": original });
    expect(await open(root, { subset: "ARC-Easy", splits: ["validation"] })).toEqual({
      validation: ['{"id":"1","question":"Q","choices":{"text":["x"],"label":["A"]},"answerKey":"A"}'],
    });
    const files = { test: [join(root, "*.jsonl")] };
    expect(await drain(openDataset({ kind: "files", files }))).toEqual({ test: [original] });
  });

  test("GSM8K's two versions are not mixed", async () => {
    const root = folderWith({ "test.jsonl": row(1), "test_socratic.jsonl": row(2) });
    expect(await open(root, { subset: "main" })).toEqual({ test: [row(1)] });
    expect(await open(root, { subset: "socratic" })).toEqual({ test: [row(2)] });
  });
});

describe("folders", () => {
  const card =
    "---\nconfigs:\n- config_name: a\n  data_files:\n  - split: dev\n    path: a/x-*\n- config_name: b\n  data_files: b/*\n---\n";
  const repository = { "README.md": card, "a/x-1.jsonl": row(2), "a/x-0.jsonl": row(1), "b/y.jsonl": row(3) };
  const arrow = (...id) => tableToIPC(tableFromArrays({ id }), { format: "stream" })!;
  const state = (...names) => JSON.stringify({ _data_files: names.map((filename) => ({ filename })) });

  test("one file is one split, whatever is asked for", async () => {
    const dataset = await openDataset(
      { kind: "path", path: fileWith("latest.jsonl", row(1)) },
      { splits: ["train"] },
    );
    expect(dataset).toMatchObject({ singleSplit: true, revision: null, splits: [{ name: "test" }] });
  });

  test("shards are read in order, and files that are left out are named", async () => {
    const root = folderWith({
      "test-10.jsonl": row(10),
      "test-9.jsonl": row(9),
      "test.csv": "id\n9",
      "notes.json": "{}",
    });
    const opening = openDataset({ kind: "path", path: root });
    expect((await opening).unreadFiles).toEqual(["notes.json", "test.csv"]);
    expect(await drain(opening)).toEqual({ test: [row(9), row(10)] });
  });

  test("unrelated files are not joined", async () => {
    await expect(open(folderWith({ "a.jsonl": row(1), "b.jsonl": '{"x":1}' }))).rejects.toThrow(
      "other columns",
    );
  });

  test("a clone follows its card", async () => {
    expect(await open(folderWith(repository), { subset: "a" })).toEqual({ dev: [row(1), row(2)] });
    expect(await open(folderWith(repository), { subset: "b" })).toEqual({ train: [row(3)] });
    await expect(open(folderWith(repository))).rejects.toMatchObject({ details: { subsets: ["a", "b"] } });
  });

  test("a cache gives the commit of main, through its links", async () => {
    const commit = "b".repeat(40);
    const root = folderWith({
      "refs/main": commit,
      "blobs/1": row(1),
      [`snapshots/${"a".repeat(40)}/test.jsonl`]: row(0),
    });
    mkdirSync(join(root, "snapshots", commit));
    symlinkSync("../../blobs/1", join(root, "snapshots", commit, "test.jsonl"));
    const opening = openDataset({ kind: "path", path: root }, { confineTo: root });
    expect((await opening).revision).toBe(commit);
    expect(await drain(opening)).toEqual({ test: [row(1)] });
  });

  test("a zip of a saved dataset is read in its manifest's order, and leaves nothing behind", async () => {
    const path = fileWith(
      "saved.zip",
      zipOf({
        "saved/dataset_dict.json": '{"splits":["hard"]}',
        "saved/hard/state.json": state("b.arrow", "a.arrow"),
        "saved/hard/a.arrow": arrow(3),
        "saved/hard/b.arrow": arrow(1, 2),
        "__MACOSX/saved/._hard": "x",
      }),
    );
    const temporary = folderWith({});
    vi.stubEnv("TMPDIR", temporary);
    expect(await open(path)).toEqual({ hard: [row(1), row(2), row(3)] });
    expect(readdirSync(temporary)).toEqual([]);
  });

  test("nothing outside an upload is read", async () => {
    const root = folderWith({
      "outside.jsonl": row(1),
      "saved/state.json": state("../outside.jsonl"),
      "saved/a.arrow": arrow(1),
      "linked/train.jsonl": row(2),
    });
    symlinkSync("../outside.jsonl", join(root, "linked/test.jsonl"));
    for (const [name, message] of [
      ["saved", "not in its folder"],
      ["linked", "leads outside"],
    ]) {
      await expect(open(join(root, name), { confineTo: join(root, name) })).rejects.toThrow(message);
    }
  });

  test("a zip may hold no link, no escaping name and no bomb", async () => {
    const link = zipSync({ "test.jsonl": [Buffer.from("other"), { os: 3, attrs: 0o120777 * 0x10000 }] });
    await expect(open(fileWith("a.zip", link))).rejects.toThrow("holds a link");
    await expect(open(fileWith("a.zip", zipOf({ "../test.jsonl": row(1) })))).rejects.toThrow(
      "leads outside",
    );
    const declaring = (size) => {
      const zip = Buffer.from(zipOf({ "test.jsonl": row(1).repeat(1000) }));
      zip.writeUInt32LE(size, zip.indexOf("PK\x01\x02") + 24);
      return fileWith("a.zip", zip);
    };
    await expect(open(declaring(2 ** 30))).rejects.toThrow("over the limit of 256 MB");
    await expect(open(declaring(10))).rejects.toThrow("damaged");
  });

  test("a zip whose content has changed is refused", async () => {
    const zip = Buffer.from(zipSync({ "test.jsonl": Buffer.from(row(1)) }, { level: 0 }));
    zip.write(row(2), zip.indexOf(row(1)));
    await expect(open(fileWith("a.zip", zip))).rejects.toThrow("damaged");
  });

  test("reading reports its progress and can be cancelled", async () => {
    const path = fileWith("a.jsonl", `${row(1)}\n`.repeat(30_000));
    const seen: number[] = [];
    await open(path, { onProgress: ({ done, total }) => seen.push(done / total) });
    expect([seen[0], seen.length > 3, seen.at(-1)]).toEqual([0, true, 1]);
    const controller = new AbortController();
    const onProgress = ({ done }) => done > 0 && controller.abort(new Error("cancelled"));
    await expect(open(path, { signal: controller.signal, onProgress })).rejects.toThrow("cancelled");
  });
});

test("the Hub sends only the splits wanted, from one commit", async () => {
  const data_files = ["test", "train"].map((split) => ({ split, path: `all/${split}-*` }));
  const hub = await startHubServer({
    repositories: {
      "datasets/army/quiz": {
        files: { "all/test-0.jsonl": row(1), "all/train-0.jsonl": row(2) },
        cardData: { configs: [{ config_name: "all", data_files }] },
      },
      "datasets/army/plain": { files: { "rows.jsonl": row(3) } },
    },
  });
  onTestFinished(() => hub.close());
  vi.stubEnv("HF_ENDPOINT", hub.url);
  const opening = openDataset({ kind: "hub", name: "army/quiz" }, { splits: ["test", "dev"] });
  expect((await opening).revision).toMatch(/^[\da-f]{40}$/);
  expect(await drain(opening)).toEqual({ test: [row(1)] });
  expect(hub.requests.filter(({ path }) => path.includes("train-0"))).toEqual([]);
  expect(await drain(openDataset({ kind: "hub", name: "army/plain" }))).toEqual({ train: [row(3)] });
  const dataFiles = { hard: ["all/tr*"] };
  expect(await drain(openDataset({ kind: "hub", name: "army/quiz", dataFiles }))).toEqual({ hard: [row(2)] });
});
