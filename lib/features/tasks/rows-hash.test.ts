import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { withInstallation } from "@/e2e/support/installation";
import { rowsHash } from "./rows-hash";

withInstallation();

/** A file of one row, with a reader that counts its uses and may then write the file. */
function watchedFile(row) {
  const file = path.join(os.tmpdir(), `${crypto.randomUUID()}.jsonl`);
  onTestFinished(() => fs.rmSync(file));
  const write = (text) => {
    fs.writeFileSync(file, text);
    fs.utimesSync(file, 1, 1);
  };
  write(row);
  const watched = { parsed: 0, write, beforeParsing: () => {} };
  async function* rows() {
    watched.parsed++;
    watched.beforeParsing();
    yield [fs.readFileSync(file, "utf8")];
  }
  const hash = (name = "test") =>
    rowsHash({ kind: "path" }, [{ name, files: [{ path: file, name: "a" }], rows }]);
  return Object.assign(watched, { hash });
}

test("the same bytes are parsed once, and other bytes of the same size and time again", async () => {
  const file = watchedFile('{"a":1}');
  const first = await file.hash();
  expect([await file.hash(), file.parsed]).toEqual([first, 1]);
  expect(await file.hash("dev")).not.toBe(first);
  file.write('{"a":2}');
  expect(await file.hash()).not.toBe(first);
});

test("a file that changes while it is parsed is not remembered under its earlier bytes", async () => {
  const file = watchedFile('{"a":1}');
  file.beforeParsing = () => file.write('{"a":2}');
  const changed = await file.hash();
  file.beforeParsing = () => {};
  file.write('{"a":1}');
  expect(await file.hash()).not.toBe(changed);
});
