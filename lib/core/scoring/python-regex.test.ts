import { expect, test } from "vitest";
import { compileRegex } from "./python-regex";

// Each expectation is what Python 3.11's re.finditer finds.
test.each([
  ["\\d+", "a ١٢ 3", ["١٢", "3"]],
  ["\\bé\\w*", "éa bé é_1", ["éa", "é_1"]],
  ["\\s", "\x1c\ufeff", ["\x1c"]],
  ["a$", "a\na\n", ["a"]],
  ["(?m)^.$", "a\nb\rc", ["a"]],
  [".+", "a\rb\u2028\nc", ["a\rb\u2028", "c"]],
  ["(?s).*#### ", "a\n#### 4", ["a\n#### "]],
  ["(?i)YES", "yes", ["yes"]],
  ["(?x) a \\ b # note\n c", "a bc", ["a bc"]],
  ["[\\s\\S]+", "a\nb", ["a\nb"]],
  ["[^\\W\\d]+", "aé1_!", ["aé", "_"]],
  ["[]\\-\\,]+", "a]-,", ["]-,"]],
  ["{a}|b{,2}c", "{a} bbbc", ["{a}", "bbc"]],
  ["(?P<x>.)(?P=x)(?#pair)", "abb", ["bb"]],
  ["\\A.|.\\Z", "😀bc", ["😀", "c"]],
  ["(?<=is )\\x41\\:", "is A:", ["A:"]],
])("%s matches as in Python", (pattern, text, matches) => {
  expect(text.match(compileRegex(pattern))).toEqual(matches);
});

test.each(["(a", "[a", "a++", "(?i:a)", "\\p{L}", "a\\"])("%s is refused, quoted as written", (pattern) => {
  expect(() => compileRegex(pattern)).toThrow(`The regular expression "${pattern}" cannot be used`);
});
