import fc from "fast-check";
import Papa from "papaparse";
import { expect, test } from "vitest";
import { csvLine } from "./csv";

const read = (text, delimiter = ",") => Papa.parse(text, { delimiter, newline: "\r\n" }).data;

test("ordinary cells read back as they were", () => {
  const cells = ["plain", 'a "quote"', "a, b; c", "two\nlines", "", "é 漢", "a-b = c"];
  expect(read(csvLine(cells))[0]).toEqual(cells);
});

test("numbers stay numbers, and nothing stays empty", () => {
  expect(csvLine([-0.5, 3, true, null, undefined])).toBe("-0.5,3,true,,\r\n");
});

test.each(["=1+1", "+1", "-1", "@SUM(A1)", "  =1", "\t=1", "\r=1", "＝1"])("%j is made text", (cell) => {
  expect(read(csvLine([cell]))[0][0]).toMatch(/^'/);
});

test("no cell starts a formula, whichever separator the spreadsheet splits at", () => {
  const text = fc.string({ unit: fc.constantFrom(...'=+-@;,"\t\r\n a') });
  fc.assert(
    fc.property(fc.array(text, { minLength: 1 }), (cells) => {
      const line = csvLine(cells);
      const pieces = [...read(line).flat(), ...line.split(/[;\t\r\n]/)];
      expect(pieces.filter((piece) => /^\s*[=+\-@]/.test(piece))).toEqual([]);
    }),
    { numRuns: 2000 },
  );
});
