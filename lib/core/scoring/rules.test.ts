import { expect, test } from "vitest";
import { rulesOf, step } from "@/e2e/support/scoring-fixtures";
import { checkScoringRules, needsJudge } from "./rules";

const filtered = (named, type = "generate_until") =>
  rulesOf(type, [], { filters: [{ name: "f", steps: [step(named)] }] });

test.each([
  ['metric "bleu"', rulesOf("generate_until", ["bleu"])],
  ['metric "acc_mutual_info"', rulesOf("multiple_choice", ["acc_mutual_info"])],
  ['metric "judge" with output_type multiple_choice', rulesOf("multiple_choice", ["judge"])],
  ['aggregation "median"', rulesOf("multiple_choice", [["acc", { aggregation: "median" }]])],
  ['option "ignorecase"', rulesOf("generate_until", [["exact_match", { ignorecase: true }]])],
  ['option "tolerance"', rulesOf("generate_until", [["numeric_match", { tolerance: -1 }]])],
  ['option "rubric"', rulesOf("generate_until", [["judge", { rubric: 3 }]])],
  ['expression "(a"', rulesOf("generate_until", [["exact_match", { regexes_to_ignore: ["(a"] }]])],
  ['metric "acc" is listed twice', rulesOf("multiple_choice", ["acc", "acc"])],
  ["loglikelihood_rolling", rulesOf("loglikelihood_rolling")],
  ['filter "constructor"', filtered("constructor")],
  ['option "pattern" of regex', filtered(["regex", { pattern: "a" }])],
  ['expression "[a"', filtered(["regex", { regex_pattern: "[a" }])],
  ["take_first_k needs 8", filtered(["take_first_k", { k: 8 }])],
  ['filter "lowercase" works on written answers', filtered("lowercase", "multiple_choice")],
])("refuses by name: %s", (name, rules) => expect(() => checkScoringRules(rules)).toThrow(name));

test("accepts keys that change nothing, and knows when a judge is needed", () => {
  const rules = rulesOf("multiple_choice", [
    ["acc", { aggregation: "mean", weight_by_size: true, higher_is_better: true }],
  ]);
  expect(() => checkScoringRules(rules)).not.toThrow();
  expect([needsJudge(rules), needsJudge(rulesOf("generate_until", ["judge"]))]).toEqual([false, true]);
});
