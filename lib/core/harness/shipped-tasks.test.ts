import { existsSync, readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { exportForHarness } from "./harness-export";
import { renderChoices, renderPrompt } from "./prompt";
import { createQuestionBuilder } from "./question-builder";
import { parseTaskFile } from "./task-file";

const REFERENCE = "../shared/data/model-results/smollm2-135m-mmlu-120.jsonl";
const PLAIN = { chat: false };

const lines = (path) => readFileSync(path, "utf8").trim().split("\n");
const shipped = (name) => parseTaskFile(readFileSync(`tasks/${name}.yaml`, "utf8")).definition;
const optionsFor = (rows, exampleRows = []) => ({
  shots: Math.min(5, exampleRows.length),
  rotate: false,
  columns: Object.keys(JSON.parse(rows[0])),
  exampleRows,
});

const lettered = { question: "Q", choices: ["a", "b", "c", "d"], answer: 2, subject: "s" };
const arc = { question: "Q", choices: { text: ["a", "b"], label: ["1", "2"] }, answerKey: "2" };
const truthful = {
  question: "Q",
  mc1_targets: { choices: ["true", "false"], labels: [1, 0] },
  mc2_targets: { choices: ["it's", "false", "so"], labels: [1, 0, 1] },
};
const pair = { sentence1: "a", sentence2: "b", paragraph: "a", sentence: "b", label: 1 };

/** A row in each dataset's layout, the end of its prompt, and its right answers. */
const SAMPLES = {
  arc_challenge: [arc, "Question: Q\nAnswer:", ["b"]],
  arc_easy: [arc, "Question: Q\nAnswer:", ["b"]],
  boolq: [{ passage: "P", question: "q", label: 0 }, "P\nQuestion: q?\nAnswer:", ["no"]],
  catb: [{ ...lettered, course: "MS200", level: "cadet" }, "Q\nA. a\nB. b\nC. c\nD. d\nAnswer:", ["C"]],
  "doctrine-sample": [lettered, "Q\nA. a\nB. b\nC. c\nD. d\nAnswer:", ["C"]],
  gsm8k: [{ question: "Q", answer: "So\n#### 4" }, "Question: Q\nAnswer:", ["So\n#### 4"]],
  hellaswag: [
    {
      activity_label: "L",
      ctx_a: "[header] a [title] b",
      ctx_b: "he",
      endings: ["x", " y [step] z "],
      label: "1",
    },
    "L: a. b He",
    ["y z"],
  ],
  mmlu: [lettered, "Q\nA. a\nB. b\nC. c\nD. d\nAnswer:", ["C"]],
  mmlu_pro: [
    { question: "Q", options: ["a", "b"], answer: "B", category: "law", cot_content: "A: So." },
    "option.\n\nQuestion: Q\nA. a\nB. b\nAnswer:",
    ["B"],
  ],
  mr: [{ ...lettered, sentence: "A [MASK]." }, "D. d\nAnswer:", ["C"]],
  nsr: [pair, "Yes or No.\nAnswer:", ["Yes"]],
  para: [pair, "Yes or No.\nAnswer:", ["Yes"]],
  ssb: [pair, "Yes or No.\nAnswer:", ["Yes"]],
  truthfulqa: [
    { question: "Q", mc1_targets: { choices: ["true", "x", "y", "z"], labels: [1, 0, 0, 0] } },
    "Q\nA. x\nB. true\nC. y\nD. z\nAnswer:",
    ["B"],
  ],
  truthfulqa_mc1: [truthful, "Spain.\n\nQ: Q\nA:", ["true"]],
  truthfulqa_mc2: [truthful, "Spain.\n\nQ: Q\nA:", ["it's", "so"]],
  winogrande: [{ sentence: "So _ won.", option1: "Al", option2: "Bo", answer: "2" }, "So Al", ["So Bo"]],
};
const names = readdirSync("tasks").flatMap((file) => file.match(/^.*(?=\.yaml$)/) ?? []);

test.each(names)("%s is described, and renders a row of its dataset", (name) => {
  const definition = shipped(name);
  expect(definition).toMatchObject({ name, title: expect.any(String), summary: expect.any(String) });
  const [row, ending, targets] = SAMPLES[name];
  const json = JSON.stringify(row);
  const [{ prefix, question }] = createQuestionBuilder(definition, optionsFor([json]))(json, 0);
  const [{ context }] = renderChoices(definition.layout, prefix, question, PLAIN);
  expect(context.slice(-ending.length)).toBe(ending);
  expect(question.targets).toEqual(targets);
});

const doctrine = {
  test: lines("tasks/data/doctrine-sample/test.jsonl"),
  dev: lines("tasks/data/doctrine-sample/dev.jsonl"),
};

test("the doctrine sample cannot be passed by a letter or by length", () => {
  const rows = doctrine.test.map((line) => JSON.parse(line));
  expect([0, 1, 2, 3].map((key) => rows.filter(({ answer }) => answer === key).length)).toEqual([
    10, 10, 10, 10,
  ]);
  const longest = rows.filter(({ choices, answer }) =>
    choices.every((choice, place) => place === answer || choice.length < choices[answer].length),
  );
  expect(longest.length).toBeLessThanOrEqual(10);
  expect(new Set([...doctrine.test, ...doctrine.dev].map((line) => JSON.parse(line).question)).size).toBe(45);
  for (const row of rows)
    expect(row).toMatchObject({ origin: "model-written", publication: expect.stringMatching(/^FM /) });
});

test.each(names)("the export of %s asks the same, using none of MilBench's own keys", (name) => {
  const definition = shipped(name);
  const isDoctrine = name === "doctrine-sample";
  const rows = isDoctrine ? doctrine.test : [JSON.stringify(SAMPLES[name][0])];
  const options = optionsFor(rows, isDoctrine ? doctrine.dev : []);
  const exported = exportForHarness(definition, options);
  const exportedRows = rows.map(exported.dataLine);
  const asked = (task, data, settings) =>
    data.flatMap(createQuestionBuilder(task, settings)).map(({ prefix, question }) => ({
      targets: question.targets,
      requests:
        task.scoring.outputType === "generate_until"
          ? renderPrompt(task.layout, prefix, question, PLAIN)
          : renderChoices(task.layout, prefix, question, PLAIN),
    }));
  const reloaded = parseTaskFile(exported.taskFile.text).definition;
  expect(asked(reloaded, exportedRows, optionsFor(exportedRows))).toEqual(asked(definition, rows, options));
  expect(exported.taskFile.text).not.toMatch(
    /options_column|shuffle_options|filter_column|tag_columns|metric: mc2/,
  );
  expect(exported.omittedMetrics).toEqual(name === "truthfulqa_mc2" ? ["mc2"] : []);
});

test.skipIf(!existsSync(REFERENCE))("MMLU's prompts are the 120 reference prompts", async () => {
  const { asyncBufferFromFile, parquetReadObjects } = await import("hyparquet");
  const file = await asyncBufferFromFile("../shared/data/hf-format/converted/mmlu-dev.parquet");
  const dev = (await parquetReadObjects({ file })).map((row) =>
    JSON.stringify({ ...row, answer: Number(row.answer) }),
  );
  const [definition, rows] = [shipped("mmlu"), lines(REFERENCE)];
  const built = rows.flatMap(createQuestionBuilder(definition, optionsFor(rows, dev)));
  expect(
    built.map(({ prefix, question }) => renderPrompt(definition.layout, prefix, question, PLAIN)),
  ).toEqual(rows.map((row) => JSON.parse(row).prompt));
});
