import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import iconv from "iconv-lite";
import Papa from "papaparse";
import { describe, expect, test } from "vitest";
import { drain, fileWith, workbookOf } from "@/e2e/data-files";
import { openDataset } from "./index";

const read = async (name, content) =>
  (await drain(openDataset({ kind: "path", path: fileWith(name, content) }))).test;
const fixture = (name) => readFileSync(`e2e/fixtures/datasets/${name}`);

describe("JSON", () => {
  const row = '{"b":2.0,"10":9007199254740993,"2":"a\\u0000 }"}';

  test.each([
    ["lines", `${row}\r\n\r\n${row}`],
    ["a list", `[\n  ${row.replace(",", ",\n    ")},\n  ${row}\n]`],
    ["a wrapped list", `{"version": 1,\n "data": [${row}, ${row}]}`],
    ["a fenced list", `\`\`\`json\n[${row},${row}]\n\`\`\``],
    ["gzip with a byte-order mark", gzipSync(`\uFEFF${row}\n${row}\n`)],
  ])("keeps key order, whole floats, long integers and equal rows in %s", async (_, content) => {
    expect(await read("rows.json", content)).toEqual([row, row]);
  });

  test("reads Python's NaN as null", async () => {
    expect(await read("a.jsonl", '{"a":NaN,"b":"NaN"}')).toEqual(['{"a":null,"b":"NaN"}']);
  });

  test("names the line of a broken row without quoting it", async () => {
    const reading = read("a.jsonl", '{"a":1}\n\n{"a":"secret}\n{"a":3}\n');
    await expect(reading).rejects.toThrow(/^a.jsonl, line 3: It is not valid JSON\. [\w ,]+\.$/);
  });

  test("refuses a list that was cut between rows", async () => {
    await expect(read("a.json", '[{"a":1},{"a":2},')).rejects.toThrow("cut short");
  });
});

describe("CSV", () => {
  const clean = 'id,text,score,done\n007,"It’s a café, sir",2.0,True\n12,None,,false\n';
  const rows = [
    '{"id":"007","text":"It’s a café, sir","score":2.0,"done":true}',
    '{"id":"12","text":"None","score":null,"done":false}',
  ];
  const separated = (mark) => clean.replace(/,(?! )/g, mark);

  test.each([
    ["a clean file", clean],
    ["semicolons", separated(";")],
    ["tabs", separated("\t")],
    ["a space after each comma", separated(", ")],
    ["Excel's separator line", `sep=|\n${separated("|")}`],
    ["a title and empty rows", `Scores, final\n,,,\n\n${clean.replace("\n12", "\n,,,\n12")}`],
    ["mixed line ends", clean.replace("\n", "\r\n")],
    ["old Mac line ends", clean.replaceAll("\n", "\r")],
    ["Windows-1252", iconv.encode(clean, "windows-1252")],
    ["UTF-16", iconv.encode(clean, "utf-16le", { addBOM: true })],
    ["gzip", gzipSync(clean)],
  ])("reads %s", async (_, content) => {
    expect(await read("a.csv", content)).toEqual(rows);
  });

  test("finds the encoding when the first accent comes late", async () => {
    const content = iconv.encode(
      `a,b\n${"plain,text\n".repeat(20_000)}the café’s open,now\n`,
      "windows-1252",
    );
    expect((await read("a.csv", content)).at(-1)).toBe('{"a":"the café’s open","b":"now"}');
  });

  test("a stray quotation mark does not swallow the rows below", async () => {
    expect(await read("a.tsv", 'a\tb\n"Halt" he said\tx\nnext\t"y"\n')).toEqual([
      '{"a":"\\"Halt\\" he said","b":"x"}',
      '{"a":"next","b":"y"}',
    ]);
  });

  test.each([
    ['a,b\n"x\ny",1\nz,2\nw,3,4\n', "line 5: It has 3 cells"],
    ['a,b\nx,1\ny,"cut sho', "line 3: A quotation mark is not closed"],
  ])("refuses a row that does not fit its header", async (content, message) => {
    await expect(read("a.csv", content)).rejects.toThrow(message);
  });
});

test("rows survive wherever the blocks of a file end", async () => {
  const cell = fc
    .string({ unit: fc.constantFrom(...'ab ,"\\\n{}[]é😀'), maxLength: 40 })
    .map((text) => `x${text}x`);
  const rows = fc.sample(fc.record({ a: cell, b: cell, c: cell }), { seed: 5, numRuns: 8000 });
  const texts = rows.map((row) => JSON.stringify(row));
  expect(await read("a.csv", Papa.unparse(rows))).toEqual(texts);
  expect(await read("a.jsonl", texts.join("\n"))).toEqual(texts);
  expect(await read("a.json", JSON.stringify(rows, null, 2))).toEqual(texts);
});

describe("Parquet and Arrow", () => {
  test.each(["types.parquet", "types.arrow"])("%s keeps every value exact, gzipped or not", async (name) => {
    const rows = [
      '{"long":4611686018427387905,"float":2.0,"text":"é\\"\\u0000","label":"x","struct":{"9":1,"1":[1.0,null]},"map":{"7":1,"3":2},"decimal":12345678901234567890.10,"time":"1969-01-02T03:04:05.678901","bytes":"text","nothing":null}',
      '{"long":null,"float":null,"text":null,"label":"x","struct":null,"map":{},"decimal":-0.05,"time":null,"bytes":"/w==","nothing":null}',
    ];
    expect(await read(name, fixture(name))).toEqual(rows);
    expect(await read("upload", gzipSync(fixture(name)))).toEqual(rows);
  });

  test("a damaged length in an Arrow file is refused before it fills the memory", async () => {
    const bytes = fixture("types.arrow");
    // The first batch's count of field nodes is followed by the first node's length, 1, and its null count, 0.
    const count = [...bytes.keys()].find(
      (at) => bytes[at] === 16 && bytes.toString("hex", at + 1, at + 13) === "000000010000000000000000",
    )!;
    bytes[count + 3] = 0x70;
    await expect(read("a.arrow", bytes)).rejects.toMatchObject({
      cause: { message: "A list is longer than its message" },
    });
  });

  test("rows line up across pages and batches", async () => {
    const rows = Array.from({ length: 2500 }, (_, id) =>
      JSON.stringify({ id, list: Array(id % 5).fill(id % 10) }),
    );
    expect(await read("pages.parquet", fixture("pages.parquet"))).toEqual(rows);
  });

  test.each(["types.parquet", "types.arrow"])("%s is refused when cut short", async (name) => {
    await expect(read(name, fixture(name).subarray(0, 1000))).rejects.toThrow("damaged, cut short");
  });
});

describe("XLSX", () => {
  test("keeps numbers, and writes dates in ISO form", async () => {
    const sheet = [["Report"], [], ["name", "share", "day", "ok"], ["a & b", [0.25, 9], [45306, 14], true]];
    expect(await read("a.xlsx", workbookOf({ Data: sheet, Empty: [] }))).toEqual([
      '{"name":"a & b","share":0.25,"day":"2024-01-15","ok":true}',
    ]);
  });

  test("does not pick among sheets", async () => {
    await expect(read("a.xlsx", workbookOf({ One: [["a"]], Two: [["b"]] }))).rejects.toThrow(
      "--sheet: One and Two",
    );
  });
});

test.each(
  [
    ["a.parquet", "version https://git-lfs.github.com/spec/v1\noid sha256:00\n", "Git LFS pointer"],
    ["a.xls", Buffer.from("d0cf11e0a1b11ae1", "hex"), "old Office format"],
    ["a.csv", "<!DOCTYPE html><html>", "web page"],
    ["a.csv", "", "is empty"],
    ["a.jsonl.gz", gzipSync('{"a":1}\n'.repeat(99)).subarray(0, 25), "cut short"],
    ["a.csv", `a,b\n1,2\n"${"x".repeat(17 << 20)}`, "line 3 of a.csv is over the limit of 16 MB"],
  ].map(([name, content, message]) => ({ name, content, message })),
)("$name: $message", async ({ name, content, message }) => {
  await expect(read(name, content)).rejects.toThrow(message);
});
