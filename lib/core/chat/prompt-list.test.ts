import { expect, test } from "vitest";
import { joinPrompts, splitPrompts } from "./prompt-list";

test("a pasted list loses its blank lines and line endings", () => {
  expect(splitPrompts("One?\r\n\r\n  Two?\r\n")).toEqual(["One?", "Two?"]);
});

test.each([[["One?", "Two?"]], [["Only one,\n\non three lines"]], [["A\nB", "C"]]])(
  "%j survives editing",
  (prompts) => {
    expect(splitPrompts(joinPrompts(prompts))).toEqual(prompts);
  },
);
