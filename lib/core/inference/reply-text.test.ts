import { expect, test } from "vitest";
import { applyStops, setReasoningAside } from "./reply-text";

test.each([
  [" B", false, " B", null],
  ["<think>A?</think>\n\nB", false, "B", "A?"],
  ["A?</think>B", false, "B", "A?"],
  ["[THINK]A?[/THINK]B", false, "B", "A?"],
  ["\n<think>It is A, or", true, "", "It is A, or"],
  ["The tag <think> opens it", false, "The tag <think> opens it", null],
])("%j is split into answer and reasoning", (reply, cutOff, text, reasoning) => {
  expect(setReasoningAside({ text: reply, reasoning: null, cutOff })).toEqual({ text, reasoning, cutOff });
});

test("the earliest stop string ends the text, which is then not cut off", () => {
  const reply = { text: "a; b. c", reasoning: null, cutOff: true };
  expect(applyStops(reply, [".", ";"])).toEqual({ text: "a", reasoning: null, cutOff: false });
  expect(applyStops(reply, ["!"])).toEqual(reply);
});
