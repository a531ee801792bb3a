import { expect, test } from "vitest";
import { formatScore } from "./display";

test.each([
  ["acc", 0.7336, "73.4%"],
  ["exact_match,strict-match", 1, "100.0%"],
  ["mc2", 0.415, "41.5%"],
  ["mcc", -0.25, "-0.25"],
  ["brier_score", 0.61234, "0.612"],
  ["perplexity", 12.345, "12.3"],
])("%s of %d reads as %s", (metric, value, text) => {
  expect(formatScore(metric, value)).toBe(text);
});
