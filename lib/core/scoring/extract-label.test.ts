import { expect, test } from "vitest";
import { extractLabels } from "./extract-label";

const options = ["Paris", "A cell wall", "Rome and Milan", "A and B", "12 m", "x", "y", "z", "w"];
const read = (reply, labels = [..."ABCDEFGHI"], texts = options) =>
  extractLabels(
    reply,
    labels.map((label, place) => ({ label, text: texts[place], place })),
  )
    .map((row) => labels[row])
    .join("+");

test.each([
  ["B", "B"],
  [" b.", "B"],
  ["(C) Rome and Milan", "C"],
  ["C. Rome and Milan\nBoth are Italian.", "C"],
  ["Paris is too far north.\n\nC", "C"],
  ["**Answer:** C", "C"],
  ["### Answer\n\nC", "C"],
  ['{"answer": "C"}', "C"],
  ["<answer>C</answer>", "C"],
  ["The correct answer is:\n\n**C. Rome and Milan**", "C"],
  ["The answer is C because it lies south.", "C"],
  ["The answer is option C given the map.", "C"],
  ["So $\\boxed{\\text{E}}$", "E"],
  ["The answer is (A). Wait, no. The answer is (C).", "C"],
  ["The answer is C. Option A is wrong, and (B) is a distractor.", "C"],
  ["The answer is (C), and (A) is wrong.", "C"],
  ["Answer: C\nA tempting answer is (A).", "C"],
  ["Therefore, option (F) is the correct answer.", "F"],
  ["It comes to 12 m, which is choice (E).", "E"],
  ["The answer is A cell wall.", "B"],
  ["Answer: C\nThe rest are true. Option A is correct. Option B is correct.", "C"],
  ["Option C is correct, as it lies south.", "C"],
  ["The answer is 12 m.", "E"],
  ["The answer is D. A and B", "D"],
  [" C\nQuestion: And the next?\nA. x\nB. y\nAnswer: A", "C"],
  ["Question: Which?\nIt lies south.\nAnswer: C", "C"],
  ["The answer is (A) and (C).", "A+C"],
  ["Answer: A, C and E", "A+C+E"],
])("%j states %s", (reply, label) => expect(read(reply)).toBe(label));

test.each([
  "",
  "I cannot say.",
  "A force acts on the body.",
  "The answer is a matter of taste.",
  "The answer is I think unclear.",
  "The answer is not (B).",
  "The answer is (K).",
  "The answer is C = 5 + x",
  "The answer is A or C.",
  "Answer: A/C",
  "The answer is (A) Paris or (C) Rome and Milan.",
  "A. Paris\nB. A cell wall\nC. Rome and Milan",
  "Answer:\nA. Paris\nB. A cell wall",
  "(i) First find the current.",
  "The one to rule out is (D).",
  "Option A is incorrect.",
  "A. Paris: this is wrong, since",
  "Option A is correct. Option B is correct.",
  "Option A talks of France, which we must consider first, and",
  "(A) is wrong because it lies north.",
  "E.g. the first one",
])("nothing is guessed from %j", (reply) => expect(read(reply)).toBe(""));

test("words and numbers serve as labels", () => {
  expect(read("Yes, it does.", ["no", "yes"], [])).toBe("yes");
  expect(read("No one knows.", ["no", "yes"], [])).toBe("");
  expect(read("Answer: No", ["no", "yes"], [])).toBe("no");
  expect(read("The answer is 2.", ["1", "2", "10"], [])).toBe("2");
  expect(read("The answer is 10", ["1", "2", "10"], [])).toBe("10");
  expect(read("The answer is 2.5", ["1", "2", "10"], [])).toBe("");
});
