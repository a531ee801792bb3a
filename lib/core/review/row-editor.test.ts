import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { bankTaskSource } from "@/lib/core/harness/bank-task";
import { parseTaskFile } from "@/lib/core/harness/task-file";
import { RowEditor } from "./row-editor";
import { TaskRows } from "./task-rows";

const shipped = (name) => readFileSync(`tasks/${name}.yaml`, "utf8");
const BANK = bankTaskSource({ name: "bank", dataset: "bank", shots: 0, tagColumns: [] });
const keyedBy = (target, choices = "choices") =>
  `task: t\ndataset_path: d\ntest_split: test\noutput_type: multiple_choice\ndoc_to_text: question\ndoc_to_choice: "${choices}"\ndoc_to_target: "${target}"\n`;

function editorFor(source, row) {
  const json = typeof row === "string" ? row : JSON.stringify(row);
  const rows = new TaskRows(parseTaskFile(source, "task").definition, [
    ...Object.keys(JSON.parse(json)),
    "absent",
  ]);
  return new RowEditor(rows, json, rows.read(rows.parse(json)));
}

const question = "Which?";
const choices = ["one", "two", "three", "four"];
const arc = (label) => ({ question, choices: { text: choices, label: [...label] } });

test.each([
  ["a bank", BANK, { question, choices }, "answer", 0, 1],
  ["MMLU", shipped("mmlu"), { question, subject: "A", count: 0, choices }, "answer", 0, 1],
  ["MMLU with letters", shipped("mmlu"), { question, choices }, "answer", "A", "B"],
  ["ARC", shipped("arc_challenge"), arc("ABCD"), "answerKey", "A", "B"],
  ["ARC with digits", shipped("arc_challenge"), arc("1234"), "answerKey", "1", "2"],
  [
    "options that carry their labels",
    keyedBy("{{'PQ'.index(answerKey)}}", "{{[choices[0].text, choices[1].text]}}"),
    {
      question,
      choices: [
        { text: "one", label: "P" },
        { text: "two", label: "Q" },
      ],
    },
    "answerKey",
    "P",
    "Q",
  ],
  ["BoolQ", shipped("boolq"), { passage: "So.", question }, "label", 0, 1],
  [
    "WinoGrande",
    shipped("winogrande"),
    { sentence: "So _ left.", option1: "Al", option2: "Bo" },
    "answer",
    "1",
    "2",
  ],
  ["a key that quotes its option", keyedBy("right"), { question, choices }, "right", "one", "two"],
  [
    "a list of marks",
    keyedBy("{{marks.index(1)}}"),
    { question, choices },
    "marks",
    [1, 0, 0, 0],
    [0, 1, 0, 0],
  ],
])("the key of %s is rewritten in the column's own spelling", (_, source, row, column, before, after) => {
  const editor = editorFor(source, { ...row, [column]: before });
  expect(editor.keyColumn).toBe(column);
  expect(JSON.parse(editor.edit({ keys: [1] }))).toEqual({ ...row, [column]: after });
});

test("a question with several right answers takes several", () => {
  const editor = editorFor(shipped("truthfulqa_mc2"), {
    question,
    mc2_targets: { choices, labels: [1, 1, 0, 0] },
  });
  expect(JSON.parse(editor.edit({ keys: [3, 0] })).mc2_targets.labels).toEqual([1, 0, 0, 1]);
});

test("a key that the task computes is said to be untraceable, and the texts can still be edited", () => {
  const editor = editorFor(keyedBy("{{code % 4}}"), { question, choices, code: 42 });
  expect(editor.keyColumn).toBeNull();
  expect(() => editor.edit({ keys: [1] })).toThrow(/cannot be traced to a column/);
  expect(JSON.parse(editor.edit({ texts: { question: "What?" } })).question).toBe("What?");
});

test("only the texts that show are fields, and the rest of the row keeps its spelling", () => {
  const json =
    '{"id":12345678901234567890,"weight":2.0,"note":"n","question":"Which?","choices":["a","b"],"answer":0}';
  const editor = editorFor(BANK, json);
  expect(editor.question.stem).toBe("Which?");
  expect(editor.fields.map(({ label }) => label)).toEqual(["Question", "Option A", "Option B"]);
  expect(editor.edit({ texts: { "choices[1]": "{{ c }}\n" } })).toBe(json.replace('"b"', '"{{ c }}\\n"'));
  expect(editor.edit({ keys: [0], texts: { question } })).toBeNull();
});

test("a key that quotes its option is reworded with it", () => {
  const editor = editorFor(keyedBy("right"), { question, choices, right: "one" });
  expect(JSON.parse(editor.edit({ keys: [1], texts: { "choices[1]": "deux" } })).right).toBe("deux");
  expect(() => editor.edit({ keys: [1], texts: { "choices[0]": "two" } })).toThrow(/move the key/);
});

test("a free answer is edited as a text", () => {
  const editor = editorFor(shipped("gsm8k"), { question, answer: "#### 4" });
  expect(JSON.parse(editor.edit({ texts: { answer: "#### 5" } })).answer).toBe("#### 5");
});

test.each([
  [{ keys: [4] }, /cannot hold this key/],
  [{ keys: [] }, /cannot hold this key/],
  [{ keys: [0, 1] }, /cannot hold this key/],
  [{ texts: { question: " " } }, /Question cannot be empty/],
  [{ texts: { answer: "1" } }, /no such text/],
])("the edit %j is refused", (edit, message) => {
  expect(() => editorFor(BANK, { question, choices, answer: 0 }).edit(edit)).toThrow(message);
});

test("an option that looks like a label is not left in the stem", () => {
  expect(editorFor(BANK, { question, choices: ["B", "Al", "C"], answer: 0 }).question.stem).toBe(question);
});
