import fc from "fast-check";
import { expect, test } from "vitest";
import { parseJson } from "@/lib/core/python/literals";
import { repr } from "@/lib/core/python/print";
import { readYaml } from "./yaml-reader";
import { writeYaml } from "./yaml-writer";

const read = (source) => repr(readYaml(source, "a.yaml").value);

test.each([
  ["[yes, No, ON, y, n, yEs, ~, '1']", "[True, False, True, 'y', 'n', 'yEs', None, '1']"],
  ["[010, 1_000, 1:30, 0x1F, -0b11, 1.0e+3, 2.0, .5]", "[8, 1000, 90, 31, -3, 1000.0, 2.0, 0.5]"],
  ["[1e3, 08, 0o7, 06:00, 1.0e3]", "['1e3', '08', '0o7', '06:00', '1.0e3']"],
  ["{b: 1, 10: x, 2: y, b: 2}", "{'b': 2, 10: 'x', 2: 'y'}"],
  ["[!!str 1, !!null 'null', !!float 1]", "['1', None, 1.0]"],
  ["a: &a {x: 1, y: 1}\nb: {y: 2, <<: *a}", "{'a': {'x': 1, 'y': 1}, 'b': {'y': 2, 'x': 1}}"],
  ["a:\n  - b: \"one\ntwo\\\n\\ {\n}\"\nc: 'it''s\nso'", "{'a': [{'b': 'one two { }'}], 'c': \"it's so\"}"],
  ['a:\n  b: "\\"x\\"\n  }"', `{'a': {'b': '"x" }'}}`],
  ["# note\ra: 1\rb: 2\r", "{'a': 1, 'b': 2}"],
  ["\ufeffa: |\r\n  x\r\n  y\r\n", "{'a': 'x\\ny\\n'}"],
])("reads %j as PyYAML does", (source, printed) => expect(read(source)).toBe(printed));

test.each([
  ['a: 1\nb: "open\nc: 2\nd: 3\n', /line 2: This is not valid YAML/],
  ["a: 1\nb: Question: x\n", /line 2: This is not valid YAML.*in quotes/],
  ["a: 1\nb:\u00a02\nc: 3\n", /line 2: .*non-breaking spaces/],
  ["a:\n\tb: 1\n", /line 2: .*Tabs/],
  ["a: 1\nb: {{question}}\n", /line 2: A value that starts with {{ must be in quotes/],
  ["a: !!python/object:os.system x\n", /line 1: The tag .* is not supported/],
])("says where %j is wrong", (source, message) => expect(() => read(source)).toThrow(message));

test("refuses a file that expands or nests without bound", () => {
  const levels = Array.from(
    { length: 40 },
    (_, level) => `k${level + 1}: &k${level + 1} [*k${level}, *k${level}]`,
  );
  for (const source of [
    `k0: &k0 x\n${levels.join("\n")}`,
    "a: &a [*a]",
    "[".repeat(20_000),
    "#".repeat(2e6),
  ]) {
    expect(() => read(source)).toThrow(expect.objectContaining({ code: "invalid" }));
  }
});

test("reads back whatever it writes", () => {
  const tricky = fc.constantFrom("yes", "null", "010", "1e3", "a: b", "\u0085", "", 1e21, 1e-7);
  const value = fc.oneof(tricky, fc.jsonValue({ stringUnit: "binary", maxDepth: 3 }));
  const roundTrip = fc.property(fc.array(value), (list) => {
    const mapping = parseJson(JSON.stringify({ list }));
    expect(read(writeYaml(mapping))).toBe(repr(mapping));
  });
  fc.assert(roundTrip, { seed: 2, numRuns: 300 });
});
