import { mkdtemp, readdir, readFile, rm } from "node:fs/promises";
import os from "node:os";
import path from "node:path";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { startHubServer } from "@/e2e/servers/hub-server";
import { tinyLlama, writeFiles } from "@/e2e/tiny-llama";
import { isHubName, prepareModel } from "./index";

let hub;
let scratch;

beforeEach(async () => {
  hub = await startHubServer({
    repositories: {
      "models/acme/tiny": { files: { ...tinyLlama({ sharded: true }), "onnx/model.bin": "unused" } },
      "models/acme/other": { files: tinyLlama({ config: { architectures: ["GPT2LMHeadModel"] } }) },
      "models/acme/ready": {
        files: {
          "q4.gguf": "GGUF4",
          "q8/m-00001-of-00002.gguf": "GGUF1",
          "q8/m-00002-of-00002.gguf": "GGUF2",
        },
      },
    },
  });
  scratch = await mkdtemp(path.join(os.tmpdir(), "milbench-prepare-"));
  vi.stubEnv("HF_ENDPOINT", hub.url);
  vi.stubEnv("MILBENCH_HOME", path.join(scratch, "home"));
});

afterEach(async () => {
  vi.unstubAllEnvs();
  await hub.close();
  await rm(scratch, { recursive: true });
});

const weightDownloads = () => hub.requests.filter(({ host }) => host === "storage");

test("tells a Hub name from a path by its spelling", () => {
  const names = ["acme/Llama-3.2-1B", "acme/tiny/model.Q4_K_M.gguf", "acme/tiny/q8/m.gguf"];
  const paths = [
    "tiny",
    "m.gguf",
    "out/m.gguf",
    "./out",
    "../out",
    "/srv",
    "~/out",
    "out/",
    "a/b/c",
    "C:\\a/b",
  ];
  const escapes = ["a/..", "a/b/../../m.gguf", "a/b//m.gguf", "a/b/..\\m.gguf", "a/b?x", "a/b\n"];
  expect([...names, ...paths, ...escapes].filter(isHubName)).toEqual(names);
});

test("downloads and converts a model once, then needs no network", async () => {
  const progress = [];
  const onProgress = (step) => progress.push(step);
  const [first, second] = await Promise.all([1, 2].map(() => prepareModel("acme/tiny", { onProgress })));
  expect(second).toEqual(first);
  expect(weightDownloads()).toHaveLength(2);
  const finished = progress.filter(({ done, total }) => done === total).map(({ stage }) => stage);
  expect(finished[0]).toBe("download");
  expect(finished.filter((stage) => stage === "convert")).toHaveLength(1);

  hub.requests.length = progress.length = 0;
  expect(await prepareModel("acme/tiny", { onProgress })).toEqual(first);
  expect(progress).toEqual([]);
  expect((await prepareModel("acme/tiny", { float32: true })).file).not.toBe(first.file);
  expect(hub.requests).toEqual([]);
});

test("refuses another architecture before it downloads the weights", async () => {
  await expect(prepareModel("acme/other")).rejects.toThrow(/GPT2LMHeadModel.*GGUF/);
  expect(weightDownloads()).toEqual([]);
});

test("downloads every part of a named GGUF file, and offers the choices otherwise", async () => {
  const { file } = await prepareModel("acme/ready/q8/m-00002-of-00002.gguf");
  expect(await readFile(file, "utf8")).toBe("GGUF1");
  expect(weightDownloads()).toHaveLength(2);
  await expect(prepareModel("acme/ready")).rejects.toThrow(/comes as GGUF.*q4.gguf/);
  await expect(prepareModel("acme/ready/q5.gguf")).rejects.toThrow(/Name one of: q4.gguf/);
  await hub.close();
  expect(await prepareModel("acme/ready/q8/m-00001-of-00002.gguf")).toEqual({ file });
});

test("converts a folder again when it changes, and drops the earlier conversion", async () => {
  const folder = await writeFiles(path.join(scratch, "tuned"), tinyLlama());
  const { file } = await prepareModel(folder);
  const before = await readFile(file);
  await writeFiles(folder, { "notes.txt": "irrelevant" });
  expect(await prepareModel(`${folder}/`)).toEqual({ file });
  await writeFiles(folder, tinyLlama({ seed: 1 }));
  expect((await readFile((await prepareModel(folder)).file)).equals(before)).toBe(false);
  await expect(readFile(file)).rejects.toThrow(/ENOENT/);
});

test("leaves no file behind when a conversion is cancelled", async () => {
  const folder = await writeFiles(path.join(scratch, "tuned"), tinyLlama());
  const cancel = new AbortController();
  const options = { signal: cancel.signal, onProgress: () => cancel.abort(new Error("Cancelled")) };
  await expect(prepareModel(folder, options)).rejects.toThrow("Cancelled");
  const left = await readdir(path.join(scratch, "home"), { recursive: true });
  expect(left.filter((name) => /gguf|lock/.test(name))).toEqual([]);
});

test("explains a wrong path", async () => {
  await writeFiles(scratch, { "page.gguf": "<html>" });
  await expect(prepareModel(path.join(scratch, "absent"))).rejects.toThrow(/absent does not exist/);
  await expect(prepareModel(path.join(scratch, "page.gguf"))).rejects.toThrow(/not a GGUF file/);
  await expect(prepareModel("out/merged")).rejects.toThrow(/not found.*A path begins with/);
  await expect(prepareModel("")).rejects.toThrow(/Name a model/);
});
