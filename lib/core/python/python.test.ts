import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parseJson, parseLiteral } from "./literals";
import { repr, toJson } from "./print";
import { Random } from "./random";
import { Float, fromPlain, toPlain, ValueError } from "./values";
import { splitWords, strip } from "./whitespace";

const upTo = (count) => Array.from({ length: count }, (_, place) => place);

describe("Random", () => {
  test("starts as random.Random(1234) does", () => {
    const random = new Random(1234);
    expect([random.next(), random.next()]).toEqual([4150886329, 3342196574]);
  });

  test.each([
    [10, "7,1,0", "1,0,9"],
    [80, "56,14,0,11,74,4", "10,12,45,30,2,3"],
    [1000, "989,796,451,119,7", "92,932,965,961,826"],
  ])("samples from %i items as Python does", (size, first, second) => {
    const random = new Random(1234);
    const draw = () => random.sample(upTo(size), first.split(",").length).join();
    expect([draw(), draw()]).toEqual([first, second]);
  });

  test("still agrees after its state has turned over, with a seed of two words", () => {
    const random = new Random(1234, 7);
    expect(upTo(2000).map(() => random.next())[1999]).toBe(617511998);
  });
});

describe("values", () => {
  test("a row keeps its floats, large integers and key order", () => {
    const json = '{"10":2.0,"2":2,"id":12345678901234567890,"list":[1e-07,true,null]}';
    expect(repr(parseJson(json))).toBe(
      "{'10': 2.0, '2': 2, 'id': 12345678901234567890, 'list': [1e-07, True, None]}",
    );
    expect(toJson(parseJson(json))).toBe(json);
  });

  test.each([
    [1e16, "1e+16"],
    [1e15, "1000000000000000.0"],
    [0.0001, "0.0001"],
    [-1.5e-5, "-1.5e-05"],
    [-0, "-0.0"],
  ])("%d prints as %s", (value, printed) => expect(repr(new Float(value))).toBe(printed));

  test("text is quoted and escaped as repr does", () => {
    expect(repr(["it's", "'\"", "é😀\u00a0\u200b\n\\"])).toBe(
      String.raw`["it's", '\'"', 'é😀\xa0\u200b\n\\']`,
    );
  });

  test("JSON and printed literals are read back unchanged", () => {
    const roundTrip = fc.property(fc.jsonValue({ stringUnit: "binary", maxDepth: 4 }), (plain) => {
      const json = JSON.stringify(plain);
      const value = parseJson(json);
      expect(JSON.stringify(toPlain(value))).toBe(json);
      expect(parseLiteral(repr(value))).toEqual(value);
    });
    fc.assert(roundTrip, { seed: 1, numRuns: 500 });
  });

  test("a literal may have trailing commas, tuples and adjacent texts", () => {
    expect(toPlain(parseLiteral(` ['a' "b", (1,), (2), '\\s\\x41', ] `))).toEqual(["ab", [1], 2, "\\sA"]);
    expect(repr(fromPlain({ a: [1.5], b: undefined }))).toBe("{'a': [1.5]}");
  });

  test.each(["[a]", "[1 2]", "007", "['a]", "[1] x", "['a\nb']", "[".repeat(10_000)])(
    "literal %# is refused",
    (source) => {
      expect(() => parseLiteral(source)).toThrow(ValueError);
    },
  );
});

test("whitespace is Python's, not JavaScript's", () => {
  expect(strip("\x1c\x85 a\ufeff\u3000")).toBe("a\ufeff");
  expect(splitWords(" a\x1fb  c d ", 2)).toEqual(["a", "b", "c d "]);
});
