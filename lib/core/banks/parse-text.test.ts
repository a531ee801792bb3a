import { describe, expect, test } from "vitest";
import { readingsOf } from "./key-readings";
import { answerOf } from "./key-tally";
import { parseText } from "./parse-text";

/** Each question as `text | option | *right option`, and each entry that cannot be used as `line: reason`. */
function read(text) {
  return parseText(text).entries.map((entry) => {
    if ("reason" in entry) return `${entry.line}: ${entry.reason}`;
    const answer = answerOf(readingsOf(entry), { letters: "label", numbers: "label", base: 1 });
    if (typeof answer === "string") return `${entry.line}: ${answer}`;
    return [
      entry.question,
      ...entry.choices.map((choice, at) => (at === answer ? `*${choice}` : choice)),
    ].join(" | ");
  });
}

describe("typed exams", () => {
  const both = ["One? | x | *y", "Two? | *p | q | r"];

  test.each([
    [
      "numbered instructions",
      "Final\n1. Use a pencil.\n2. No talking.\n\n1. One?\na) x\nb) y\n2. Two?\na) p\nb) q\nc) r\nAnswer Key\n1. b\n2. a",
    ],
    ["a title above Aiken", "Final\n\nOne?\nA. x\nB. y\nANSWER: B\nTwo?\nA. p\nB. q\nC. r\nANSWER: A"],
    ["numbered options", "1. One?\n1) x\n2) y\nAnswer: 2\n2. Two?\n1) p\n2) q\n3) r\nAnswer: 1"],
    ["options side by side", "1. One?\nA. x  B. y\nAnswer: B\n2. Two? A. p B. q C. r\nAnswer: p"],
    ["options in columns", "1. One?\nA. x\tB. y\n2. Two?\nA. p\tC. r\nB. q\nAnswers: 1-B, 2-A"],
    [
      "a key for each part",
      "1. One?\nA. x\nB. y\nKey\n1. B\n1. Two?\nA. p\nB. q\nC. r\nKey\n1. A - see page 4",
    ],
    ["a key laid out across", "1. One?\nA. x\nB. y\n2. Two?\nA. p\nB. q\nC. r\nAnswers\n1\t2\nB\tA"],
    [
      "marks after options",
      "Question 1\nOne?\n(A) x\n(B) y *\nPage 1 of 2\nQuestion 2: Two?\n(A) p (correct)\n(B) q\n(C) r",
    ],
    [
      "Markdown",
      "```\n**1. One?**\n- A) x\n- B) y\n**Answer:** B\n\n### 2. Two?\n- A) p\n- B) q\n- C) r\n**Answer: A**\n```",
    ],
    ["ExamView", "____ 1. One?\na. x\nb. y\nANS: B PTS: 1\n____ 2. Two?\na. p\nb. q\nc. r\nANS: A"],
    ["a question pool", "T1A01 (B) [97.1]\nOne?\nA. x\nB. y\n~~\nT1A02 (A)\nTwo?\nA. p\nB. q\nC. r"],
    ["a trivia file", "#Q One?\n^ y\nA x\nB y\n\n#Q Two?\n^ p\nA p\nB q\nC r"],
  ])("reads %s", (_, text) => {
    expect(read(text)).toEqual(both);
  });

  test.each([
    "Which hold?\n1. It rains\n2. It snows",
    "Consider:\n(a) rain\n(b) snow\nWhich holds?",
    "A. Lincoln was who?",
    "E. coli is what?",
    "Source: who wrote it?",
    "It rained.\nQuestion: why?",
    "Run:\nif x:\n    y = 1\n\nWhat is y?",
  ])("keeps %j whole", (stem) => {
    const exam = (number, key) =>
      [1, 2].map((at) => `${number(at)}${at > 1 ? stem : "One?"}\nA. x\nB. y\n${key}: B`).join("\n\n");
    const expected = ["One? | x | *y", `${stem} | x | *y`];
    expect(read(exam((at) => `${at}. `, "Answer"))).toEqual(expected);
    expect(read(exam(() => "", "ANSWER"))).toEqual(expected);
  });

  test("joins a wrapped option, but not a heading below one", () => {
    expect(
      read("1. One?\n*A. x\nB. y that\nwraps\n2. Two?\n*A. p\nB. q\nPart II\n3. Three?\n*A. r\nB. s"),
    ).toEqual([
      "One? | *x | y that wraps",
      "Two? | *p | q",
      "8: It is text that belongs to no question.",
      "Three? | *r | s",
    ]);
  });

  test("a star in an option is text where the questions state their keys", () => {
    expect(read("1. One?\nA. int *\nB. int\nAnswer: B\n2. Two?\nA. char *\nB. char")).toEqual([
      "One? | int * | *int",
      "5: It has no answer key.",
    ]);
  });

  test("a listed key goes to its own number when a question has none", () => {
    expect(read("1. Explain.\n2. Two?\nA. p\nB. q\n3. Three?\nA. r\nB. s\nKey\n3. B\n4. A")).toEqual([
      "10: The key for question 4 fits no question.",
      expect.stringMatching(/^1: It has fewer than two options/),
      "2: It has no answer key.",
      "Three? | r | *s",
    ]);
  });

  test.each([
    ["1. One?\n*A. x\nB. y\nAnswer: B", "1: It has two keys, which disagree."],
    ["1. One?\nA. x\nC. y\nAnswer: C", "1: Its options miss or repeat a label, at B."],
    ["1. One?\nA. x\nB. y\nAnswer: A. y", "1: Its key is not the label or the text of an option."],
  ])("does not guess at %j", (text, reason) => {
    expect(read(text)).toEqual([reason]);
  });

  test("keeps an explanation and tags as columns", () => {
    const [entry] = parseText("1. One?\nAnswer: True\nRationale: It is\nso.\nLevel: 2").entries;
    expect(entry).toMatchObject({
      choices: ["True", "False"],
      key: 0,
      extras: ',"explanation":"It is\\nso.","level":"2"',
    });
  });
});

test("GIFT", () => {
  const questions = [
    "// A comment\n::T::A {~cat#no =dog#yes} barks.",
    "[html]<p>10<sup>2</sup> &amp; so?</p>{\n~%50%<b>ten</b>\n\n=hundred\n}",
    "Is <b> a tag?{TRUE}",
    "Name it.{=dog =hound}",
    "Two?{~%50%a ~%50%b ~c}",
    '[html]<img src\\="a.png">{=a ~b}',
    "Open?{=a ~b",
    "Next?{~a =b}",
  ];
  expect(read(questions.join("\n\n"))).toEqual([
    "A _____ barks. | cat | *dog",
    "10^2 & so? | ten | *hundred",
    "Is <b> a tag? | *True | False",
    "12: It is a short-answer question, not multiple choice.",
    "14: It has more than one right answer.",
    expect.stringMatching(/^16: It needs a picture/),
    expect.stringMatching(/^18: It needs exactly one \{/),
    "Next? | a | *b",
  ]);
});

test("Moodle XML", () => {
  const answer = (fraction, text) =>
    `<answer fraction="${fraction}"><text>${text}</text><feedback><text>no</text></feedback></answer>`;
  const xml = `<?xml version="1.0"?><!DOCTYPE quiz [<!ENTITY own "expanded">]><quiz>
    <question type="category"><category><text>$course$/top/Tactics</text></category></question>
    <question type="multichoice"><questiontext format="html"><text><![CDATA[<p>Is 1 &lt; 2?</p>]]></text></questiontext>
      ${answer(-50, "&lt;p&gt;No&lt;/p&gt;")}${answer(100, "&own;")}</question>
    <question type="truefalse"><questiontext><text>Is a&lt;b?</text></questiontext>${answer(0, "true")}${answer(100, "false")}</question>
    <question type="essay"/></quiz>`;
  expect(read(xml)).toEqual([
    "Is 1 < 2? | No | *&own;",
    "Is a<b? | True | *False",
    "6: It is an essay question, not multiple choice.",
  ]);
  expect(parseText(xml).entries[0]).toMatchObject({ extras: ',"category":"Tactics"' });
  expect(() => read(xml.slice(0, -30))).toThrow("ends before </quiz>");
});
