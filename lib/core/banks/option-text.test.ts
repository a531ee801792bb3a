import { expect, test } from "vitest";
import { listLiteral } from "./option-text";

test("a list that Python printed gives the characters of its escapes", () => {
  expect(listLiteral(String.raw`['\U0001d465 + 1', 'caf\xe9', "it\u2019s", 'C:\Users']`)).toEqual([
    "𝑥 + 1",
    "café",
    "it’s",
    String.raw`C:\Users`,
  ]);
});
