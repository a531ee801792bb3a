import iconv from "iconv-lite";
import { describe, expect, test } from "vitest";
import {
  drain,
  fileWith,
  folderWith,
  wordOf,
  wordParagraph,
  wordRun,
  wordTable,
  workbookOf,
} from "@/e2e/data-files";
import { bankReport } from "@/lib/core/banks/report";
import { openImport } from "./index";

async function readBank(path, options = {}) {
  const opened = await openImport({ kind: "path", path }, { ...options, as: "bank" });
  const rows = opened.bank.question ? [] : (await drain(opened)).test;
  return { ...opened.bank, rows: rows.map((row) => JSON.parse(row)) };
}

const read = (name, content, options = {}) => readBank(fileWith(name, content), options);
const open = (name, content, options = {}) =>
  openImport({ kind: "path", path: fileWith(name, content) }, options);
const rows = [
  { question: "Who signs the order?", choices: ["The clerk", "The commander"], answer: 1 },
  { question: "What’s first?", choices: ["Security", "Food", "Rest"], answer: 0 },
];
const csv = (first, second) =>
  `Question,A,B,C,Answer\nWho signs the order?,The clerk,The commander,,${first}\nWhat’s first?,Security,Food,Rest,${second}\n`;

test.each(
  [
    ["letters.csv", csv("B", "a")],
    ["texts.csv", csv("the commander", "Security")],
    ["zero-based.csv", csv("1.0", "0.0")],
    ["one-based.csv", csv(2, 1)],
    ["labelled.csv", csv("B) The commander", "(A)")],
    [
      "saved.csv",
      iconv.encode(
        `Exam 4;;;;\r\n\r\n${csv("B", "A").replaceAll(",", ";").replace("Question", "QUESTION")}`,
        "windows-1252",
      ),
    ],
    ["tabs.txt", csv("B", "A").replaceAll(",", "\t")],
    ["headerless.csv", csv("B", "A").replace(/.*\n/, "")],
    [
      "starred.csv",
      "Stem,Choice 1,Choice 2,Choice 3\nWho signs the order?,The clerk,*The commander\nWhat’s first?,Security*,Food,Rest",
    ],
    [
      "lists.csv",
      `question,choices,key\nWho signs the order?,"['The clerk', 'The commander']",B\nWhat’s first?,A) Security B) Food C) Rest,A`,
    ],
    [
      "lettered.json",
      JSON.stringify(
        rows.map(({ question, choices: [A, B, C], answer }) => ({
          question,
          options: { A, B, C },
          answer: "AB"[answer],
        })),
      ),
    ],
    [
      "flagged.json",
      JSON.stringify({
        questions: rows.map(({ question, choices, answer }) => ({
          question,
          answers: choices.map((text, at) => ({ text, correct: at === answer })),
        })),
      }),
    ],
    ["one-based.jsonl", rows.map((row) => JSON.stringify({ ...row, answer: row.answer + 1 })).join("\n")],
    [
      "sheet.xlsx",
      workbookOf({
        Exam: [
          ["Exam 4"],
          [],
          ...csv("B", "A")
            .split("\n")
            .map((line) => line.split(",")),
        ],
      }),
    ],
    [
      "table.docx",
      wordOf(
        wordTable(
          csv("B", "A")
            .trim()
            .split("\n")
            .map((line) => line.split(",")),
        ),
      ),
    ],
    [
      "aiken.txt",
      "Who signs the\u00A0order?\nA. The clerk\nB. The commander\nANSWER: B\nWhat’s first?\nA) Security\nB) Food\nC) Rest\nANSWER: A",
    ],
  ].map(([name, content]) => ({ name, content })),
)("$name is recognised as the same bank", async ({ name, content }) => {
  const opening = open(name, content);
  expect(bankReport.parse((await opening).bank)).toMatchObject({ count: 2, skipped: [] });
  expect(await drain(opening)).toEqual({ test: rows.map((row) => JSON.stringify(row)) });
});

test.each([
  ['{"question":" Q ","subject":"art","choices":["a","b"],"answer":0}'],
  ['{"question":"Q","options":["a","b"],"answer":"A","answer_index":0}'],
  ['{"question":"Q","answer":"Work\\n#### 4"}'],
  ['{"question":"Q","answer":true,"passage":"P"}'],
  ['{"id":"1","question":"Q","choices":{"text":["x","y"],"label":["A","B"]},"answerKey":"A"}'],
])("%s is a general dataset, left as it is", async (row) => {
  const opening = open("rows.jsonl", row);
  expect((await opening).bank).toBeNull();
  expect(await drain(opening)).toEqual({ test: [row] });
});

describe("doubts", () => {
  test("keys that could count from 0 or 1 give a question and no rows", async () => {
    expect(await read("a.csv", csv(1, 1))).toMatchObject({
      rows: [],
      count: 0,
      question: { option: "keyBase", line: 2 },
    });
    await expect(drain(open("a.csv", csv(1, 1)))).rejects.toThrow("--key-base 0|1");
    expect((await read("a.csv", csv(1, 1), { keyBase: 0 })).rows.map((row) => row.answer)).toEqual([1, 1]);
    expect((await read("a.csv", csv(1, 1), { keyBase: 1 })).rows.map((row) => row.answer)).toEqual([0, 0]);
  });

  test("keys that count both ways are not settled by majority", async () => {
    expect((await read("a.csv", csv(0, 3))).question?.message).toContain(
      "Line 2 counts its options from 0, and line 3 from 1",
    );
  });

  test("a key that is a label and a text is settled only by the other keys or by the user", async () => {
    const blood = "question,a,b,answer\nWhich blood type?,B,A,A\n";
    const answer = async (content, options = {}) => (await read("a.csv", content, options)).rows[0]?.answer;
    expect((await read("a.csv", blood)).question).toMatchObject({ option: "keyKind", line: 2 });
    expect(await answer(blood, { keyKind: "text" })).toBe(1);
    expect(await answer(`${blood}Which way?,up,down,B`)).toBe(0);
    expect(await answer(`${blood}Which way?,up,down,down`)).toBe(1);
    expect(await answer(`${blood}Which way?,up,down,down\nAnd now?,up,down,B`)).toBeUndefined();
  });

  test("two key columns are a doubt only if they disagree", async () => {
    const two = (key) => `question,a,b,c,correct,answer\nWhich way?,x,y,z,${key},B\n`;
    expect((await read("a.csv", two(1))).rows).toEqual([
      { question: "Which way?", choices: ["x", "y", "z"], answer: 1, correct: "1" },
    ]);
    expect((await read("a.csv", two("C"))).question).toMatchObject({ option: "answerColumn" });
  });

  test("columns with unknown names are offered, and can be named", async () => {
    const content = "Wording,Red,Blue,Mark,answer\nWhich way?,x,y,B,note\n";
    expect(await read("a.csv", content)).toMatchObject({
      question: { option: "questionColumn" },
      columns: { headers: ["Wording", "Red", "Blue", "Mark", "answer"] },
    });
    const named = { questionColumn: "wording", optionColumns: ["Red", "Blue"], answerColumn: "Mark" };
    expect((await read("a.csv", content, named)).rows).toEqual([
      { question: "Which way?", choices: ["x", "y"], answer: 1, source_answer: "note" },
    ]);
    expect((await read("a.csv", content, { ...named, answerColumn: "Mrak" })).question?.message).toContain(
      'no column "Mrak"',
    );
  });
});

test("every row that cannot be used is listed with its line", async () => {
  const lines = [
    '"Two\nlines?",x,y,z,A',
    "Secret?,x,y,z,",
    "Secret?,x,y,z,D",
    "",
    'Secret?,x,y,z,"A,B"',
    "Secret?,x,,z,C",
    "Secret, too?,x,y,z,A",
    ",x,y,z,A",
    "Secret?,x,x,z,x",
  ];
  const { count, skipped } = await read("a.csv", `question,a,b,c,answer\n${lines.join("\n")}`);
  expect(count).toBe(1);
  expect(skipped.map(({ line, reason }) => `${line} ${reason.split(".")[0]}`)).toEqual([
    "4 It has no answer key",
    "5 Its key is beyond its 3 options",
    "7 It has more than one right answer",
    "8 One of its options is empty",
    "9 It has 6 cells and the header has 5",
    "10 It has no question text",
    "11 Its key is the text of more than one option",
  ]);
});

test("a right answer in its own column is spread over the places", async () => {
  const lines = Array.from({ length: 60 }, (_, at) => `Question ${at}?,right,no,never`);
  const bank = await read("a.csv", `Question,Correct Answer,Distractor 1,Distractor 2\n${lines.join("\n")}`);
  expect(bank.rows.map(({ choices, answer }) => choices[answer])).toEqual(Array(60).fill("right"));
  expect([new Set(bank.rows.map(({ answer }) => answer)).size, bank.lopsided]).toEqual([3, false]);
  expect((await read("a.gift", "Which? {=right ~wrong}\n\n".repeat(5))).lopsided).toBe(true);
});

test("a workbook gives options as Excel shows them, from every sheet that has questions", async () => {
  const workbook = workbookOf({
    Notes: [["Fill in the other sheets"]],
    Choice: [
      ["Question", "A", "B", "Key"],
      ["What share?", [0.25, 9], 0.1 + 0.2, "B"],
    ],
    Truth: [
      ["Question", "Correct"],
      ["Orders are written.", false],
    ],
  });
  expect(await read("a.xlsx", workbook)).toMatchObject({
    rows: [
      { choices: ["25%", "0.3"], answer: 1, sheet: "Choice" },
      { choices: ["True", "False"], answer: 1, sheet: "Truth" },
    ],
    skipped: [{ sheet: "Notes" }],
  });
  expect(await read("a.xlsx", workbook, { sheet: "truth" })).toMatchObject({ count: 1, skipped: [] });
});

test("Word's automatic numbers, bold keys, superscripts and equations are all seen", async () => {
  const document = wordOf(
    wordParagraph("Midterm"),
    wordParagraph(
      wordRun("What is 10") +
        wordRun("2", '<w:vertAlign w:val="superscript"/>') +
        `<w:del>${wordRun("old")}</w:del>`,
      0,
    ),
    wordParagraph("20", 1),
    wordParagraph(wordRun("100", "<w:b/>"), 1),
    wordParagraph(`${wordRun("Solve ")}<m:oMath><m:r><m:t>x</m:t></m:r></m:oMath>`, 0),
    wordParagraph(wordRun("2", "<w:b/>"), 1),
    wordParagraph("3", 1),
  );
  expect(await read("a.docx", document)).toMatchObject({
    format: "word",
    rows: [{ question: "What is 10^2", choices: ["20", "100"], answer: 1 }],
    skipped: [{ line: 5, reason: expect.stringContaining("equation") }],
  });
});

test("each file of a folder of banks has its own way of writing keys", async () => {
  const bank = await readBank(folderWith({ "one.csv": csv(1, 0), "two.csv": `${csv(2, 1)}Why?,x,y,z,` }));
  expect(bank.rows).toEqual(["one", "two"].flatMap((file) => rows.map((row) => ({ ...row, file }))));
  expect(bank.skipped).toMatchObject([{ file: "two.csv", line: 4 }]);
});

test("flash cards are refused for having no options", async () => {
  await expect(read("cards.txt", "Squad---nine soldiers\nPlatoon---three squads\n")).rejects.toThrow(
    "no multiple-choice questions",
  );
});

test("Moodle XML on one line may be longer than a table's row", async () => {
  const answers = rows[0].choices.map(
    (text, at) => `<answer fraction="${100 * at}"><text>${text}</text></answer>`,
  );
  const question = `<questiontext><text>${rows[0].question}</text></questiontext>${answers.join("")}`;
  const xml = `<quiz><question type="multichoice">${question}</question><!--${"x".repeat(17 * 2 ** 20)}--></quiz>`;
  expect((await read("a.xml", xml)).rows).toEqual([rows[0]]);
});
