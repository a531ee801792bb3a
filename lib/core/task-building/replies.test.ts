import { expect, test } from "vitest";
import { assignExamQuestion } from "./exam-question";
import { assignRewording } from "./reword";

const original = "Drivers inspect the fuel depot before every convoy leaves the camp.";
const passage = { documentId: 1, document: "Manual", source: "Manual", text: original };
const changed = {
  given: original.replace("fuel depot", "motor pool"),
  term: "motor pool",
  replaced: "fuel depot",
};
const rewording = assignRewording({ form: "ssb", passage, original, ...changed });
const GOOD = "No convoy leaves camp until drivers have checked the motor pool.";

test.each([
  GOOD,
  `Here is the new sentence:\n\n"${GOOD}"`,
  `**Rewritten sentence:** ${GOOD}\r\n`,
  `<sentence>${GOOD}</sentence>`,
])("a rewording is read from %j", (text) => {
  expect(rewording.read({ text })).toEqual({ draft: { first: original, second: GOOD, label: 0 } });
});

test.each([
  [changed.given, "repeats"],
  [GOOD.replace("motor pool", "garage"), "unrelated"],
  [GOOD.replace("motor pool", "motor pool and fuel depot"), "unrelated"],
  [GOOD.replace("drivers", "14 drivers"), "number"],
  [`${GOOD} That is the rule.`, "format"],
  ["", "format"],
])("the rewording %j is rejected", (text, reason) => {
  expect(rewording.read({ text })).toMatchObject({ reason });
});

test("the generator of a false pair never sees the true text", () => {
  expect(rewording.generatorPrompt("")).not.toContain("fuel depot");
});

const exam = assignExamQuestion(passage);
const ASKED = "Question: What do drivers inspect before a convoy?\nAnswer: The fuel depot.";

test.each([
  `${ASKED}\nWrong 1: The gate\nWrong 2: The mess\nWrong 3: The armory`,
  `${ASKED.replace(/^(\w+:)/gm, "**$1**")}\r\n\r\nWrong answers:\r\n- The gate\r\n- The mess\r\n- The armory.`,
  `${ASKED.replace("Answer: ", "Correct answer: A) ")}\nIncorrect: The gate\nIncorrect: The mess\nIncorrect: The armory\nGood luck!`,
])("an exam question is read from %j", (text) => {
  expect(exam.read({ text }).draft).toEqual({
    stem: "What do drivers inspect before a convoy?",
    choices: ["The fuel depot", "The gate", "The mess", "The armory"],
    answer: 0,
  });
});

test.each([
  [`${ASKED}\nWrong 1: The gate\nWrong 2: The mess`, "format"],
  [`${ASKED}\nWrong 1: The gate\nWrong 2: the fuel depot\nWrong 3: The armory`, "repeats"],
  [`${ASKED}\nWrong 1: The gate\nWrong 2: The mess\nWrong 3: All of the above`, "repeats"],
  [
    `${ASKED} Drivers inspect it before every convoy\nWrong 1: Gate\nWrong 2: Mess\nWrong 3: Armory`,
    "format",
  ],
])("the exam question %j is rejected", (text, reason) => {
  expect(exam.read({ text })).toMatchObject({ reason });
});
