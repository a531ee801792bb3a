import { describe, expect, test } from "vitest";
import { bankTaskSource } from "./bank-task";
import { renderChoices, renderPrompt } from "./prompt";
import { createQuestionBuilder, rotationRefusal, shotsFor } from "./question-builder";
import { parseTaskFile } from "./task-file";

const HEAD = "task: quiz\ndataset_path: quiz\ntest_split: test\nfewshot_split: dev\ndoc_to_target: answer\n";
const YES_NO = `${HEAD}doc_to_text: "Q: {{q}}\\nA:"\ndoc_to_choice: ["no", "yes"]\n`;
const LETTERED = `${HEAD}doc_to_text: "{{q}} A. {{o[0]}} B. {{o[1]}} C. {{o[2]}}"\ndoc_to_choice: [A, B, C]\n`;
const FIRST = "fewshot_config: {sampler: first_n}\n";

const rowsOf = (count, more = {}) =>
  Array.from({ length: count }, (_, n) => ({ q: `q${n}`, answer: 1, ...more }));
const definitionOf = (source) => parseTaskFile(source).definition;

function build(source, rows, { examples = [], shots = 0, rotate = false } = {}) {
  const json = (row) => (typeof row === "string" ? row : JSON.stringify(row));
  const definition = definitionOf(source);
  const columns = Object.keys(JSON.parse(json(rows[0])));
  const builder = createQuestionBuilder(definition, {
    shots,
    rotate,
    columns,
    exampleRows: examples.map(json),
  });
  return rows
    .map(json)
    .flatMap(builder)
    .map(({ prefix, question }) => ({
      ...question,
      prefix,
      shown: prefix.examples.map(({ text }) => text.match(/q\d+/)?.[0]).join(),
      prompt: (options = {}) =>
        renderPrompt(definition.layout, prefix, question, { chat: false, ...options }),
      requests: (chat = false) => renderChoices(definition.layout, prefix, question, { chat }),
    }));
}

describe("prompts", () => {
  const quiz = `${YES_NO}${FIRST}description: "Quiz.\\n"\n`;
  const one = (source) => build(source, rowsOf(1), { examples: rowsOf(2).slice(1), shots: 1 })[0];
  const continuations = (requests) => requests.map(({ continuation }) => continuation);

  test("plain text", () => {
    expect(one(quiz).prompt()).toBe("Quiz.\nQ: q1\nA: yes\n\nQ: q0\nA:");
    expect(one(quiz).prompt({ shots: 0 })).toBe("Quiz.\nQ: q0\nA:");
    expect(continuations(one(quiz).requests())).toEqual([" no", " yes"]);
  });

  test("chat has a turn for each example, and no delimiter", () => {
    expect(one(quiz).prompt({ chat: true })).toEqual([
      { role: "system", content: "Quiz.\n" },
      { role: "user", content: "Q: q1\nA:" },
      { role: "assistant", content: "yes" },
      { role: "user", content: "Q: q0\nA:" },
    ]);
    expect(continuations(one(quiz).requests(true))).toEqual(["no", "yes"]);
  });

  test("gen_prefix starts each reply", () => {
    const question = one(`${quiz}gen_prefix: It is`);
    expect(question.prompt()).toBe("Quiz.\nQ: q1\nA: It is yes\n\nQ: q0\nA: It is");
    expect(question.prompt({ chat: true }).at(-1)).toEqual({ role: "assistant", content: "It is" });
    expect(continuations(question.requests(true))).toEqual([" no", " yes"]);
  });

  test("examples may have their own templates and delimiters", () => {
    const own =
      'fewshot_config: {doc_to_target: "so {{answer}}", target_delimiter: "=", fewshot_delimiter: ";"}';
    expect(one(YES_NO + own).prompt()).toBe("Q: q1\nA:=so 1;Q: q0\nA:");
  });

  test("examples written in the file need not have the dataset's columns", () => {
    const source = `${HEAD}fewshot_split:\ndoc_to_text: q\ndoc_to_target: "{{answer if answer is defined else worked}}"
fewshot_config: {samples: [{q: q9, worked: 2.0}]}`;
    expect(build(source, ['{"q":"q0","answer":3.0}'], { shots: 1 })[0].prompt()).toBe("q9 2.0\n\nq0");
  });

  test("a number as the text makes each choice a context", () => {
    const source = `${HEAD}doc_to_text: key\ndoc_to_choice: starts\n`;
    const row = (name) => ({ key: 1, starts: [`${name}0`, `${name}1`], answer: "ends." });
    const [question] = build(source, [row("a")], { examples: [row("b")], shots: 1 });
    expect(question.keys).toEqual([1]);
    expect(question.requests()).toEqual([
      { context: "b1 ends.\n\na0", continuation: " ends." },
      { context: "b1 ends.\n\na1", continuation: " ends." },
    ]);
  });
});

describe("examples", () => {
  const others = [
    { q: "x", answer: 0 },
    { q: "y", answer: 0 },
  ];

  test("the default sampler makes Python's draws, row after row", () => {
    const questions = build(YES_NO, others, { examples: rowsOf(10), shots: 3 });
    expect(questions.map(({ shown }) => shown)).toEqual(["q7,q1,q0", "q1,q0,q9"]);
  });

  test("it draws a spare when examples come from the scored split", () => {
    const questions = build(`${YES_NO}fewshot_split: test`, [rowsOf(8)[7], others[0]], {
      examples: rowsOf(10),
      shots: 2,
    });
    expect(questions.map(({ shown }) => shown)).toEqual(["q1,q0", "q1,q0"]);
  });

  test("a question in another split, with another id, is replaced without disturbing later draws", () => {
    const rows = [{ q: "q1", answer: 0, id: "mine" }, others[0]];
    const questions = build(YES_NO, rows, { examples: rowsOf(10, { id: "other" }), shots: 3 });
    expect(questions.map(({ shown }) => shown)).toEqual(["q7,q0,q2", "q1,q0,q9"]);
  });

  test("first_n skips the question, and shows one fewer if there is no other row", () => {
    const shown = (size) => build(YES_NO + FIRST, rowsOf(1), { examples: rowsOf(size), shots: 2 })[0].shown;
    expect([shown(3), shown(2)]).toEqual(["q1,q2", "q1"]);
  });

  test("filter_column keeps to the question's subject, whose questions share one prefix", () => {
    const source = `${YES_NO}fewshot_config: {sampler: first_n, filter_column: unit}`;
    const examples = rowsOf(4).map((row, n) => ({ ...row, unit: "ab"[n % 2] }));
    const rows = [..."aba"].map((unit) => ({ ...others[0], unit }));
    const [a, b, again] = build(source, rows, { examples, shots: 2 });
    expect([a.shown, a.subject, b.shown, b.subject]).toEqual(["q0,q2", "a", "q1,q3", "b"]);
    expect(again.prefix).toBe(a.prefix);
    expect(() => build(source, rows, { examples, shots: 3 })).toThrow(/3 examples.*2 rows whose unit is "a"/);
  });

  test("a run overrides the file's shots, unless the file says 0", () => {
    const shots = (extra, requested?) => shotsFor(definitionOf(YES_NO + extra), requested);
    expect([
      shots(""),
      shots("num_fewshot: '5'"),
      shots("num_fewshot: 5", 0),
      shots("num_fewshot: 0", 3),
    ]).toEqual([0, 5, 0, 0]);
  });
});

describe("keys", () => {
  const keyed = (answer) => build(LETTERED, [{ q: "secret", o: ["x", "y", "z"], answer }])[0];

  test.each([[1], ["B"], ["1"], [true], [[1]]])("%j is the second choice", (answer) => {
    expect(keyed(answer)).toMatchObject({ keys: [1], targets: ["B"], options: ["x", "y", "z"] });
  });

  test.each([[3], [-1], [1.5], ["b"], [""], [null], [[]], [[0, 7]], ["secret"]])(
    "%j is refused",
    (answer) => {
      expect(() => keyed(answer)).toThrow(
        /^Row 1 of split "test" in quiz: doc_to_target \(column answer\) (?!.*secret)/,
      );
    },
  );

  test("digits are a choice's text when choices are numbers", () => {
    const source = `${HEAD}doc_to_text: q\ndoc_to_choice: o`;
    expect(build(source, [{ q: "x", o: ["1", "0"], answer: "1" }])[0].keys).toEqual([0]);
  });

  test("the first row decides whether a list is several answers or one", () => {
    const source = `${HEAD}doc_to_text: q\ndoc_to_target: "{{answer}}"`;
    const targets = (...answers) =>
      build(
        source,
        answers.map((answer) => ({ q: "x", answer })),
      ).at(-1).targets;
    expect(targets(["a", "b"])).toEqual(["a", "b"]);
    expect(targets("5", "[0, 1]")).toEqual(["[0, 1]"]);
    expect(targets("5", "[0,1]")).toEqual(["[0, 1]"]);
  });
});

describe("columns", () => {
  const row = {
    question: "secret",
    answer: 0,
    choices: ["a", "b"],
    Category: "law",
    course: "MS200",
    level: null,
  };
  const source = `${HEAD}doc_to_text: question\ndoc_to_choice: choices\n`;

  test.each([
    ['doc_to_text: "{{questoin}}"', "question"],
    ["doc_to_text: Question", "question"],
    ["doc_to_target: anwser", "answer"],
    ["doc_to_choice: choice", "choices"],
    ["fewshot_config: {filter_column: corse}", "course"],
    ["subject_column: corse", "course"],
    ["tag_columns: [levle]", "level"],
    ["row_filter: {corse: x}", "course"],
    ["options_column: choice", "choices"],
  ])("%s names the nearest and the rest", (extra, meant) => {
    expect(() => build(source + extra, [row])).toThrow(
      `Did you mean "${meant}"? The columns are question, answer,`,
    );
  });

  test("a row that cannot be rendered is named, with its empty column", () => {
    expect(() =>
      build(`${source}doc_to_text: "{{question.strip()}}"`, [row, { ...row, question: undefined }]),
    ).toThrow(/^Row 2 .* doc_to_text cannot be rendered.*nothing in the column question/);
  });

  test("subject and tags are read, leaving out empty ones", () => {
    const [question] = build(`${source}tag_columns: [course, level]`, [row]);
    expect([question.subject, question.tags]).toEqual(["law", { course: "MS200" }]);
  });

  test.each(["{level: [1, 3]}", '"{{level % 2 == 1}}"'])(
    "row_filter %s keeps rows and examples",
    (filter) => {
      const rows = rowsOf(5).map((kept, level) => ({ ...kept, level }));
      const questions = build(`${YES_NO}${FIRST}row_filter: ${filter}`, rows, { examples: rows, shots: 1 });
      expect(questions.map(({ position, shown }) => `${position}:${shown}`)).toEqual(["1:q3", "3:q1"]);
    },
  );
});

describe("option order", () => {
  const rows = rowsOf(300, { o: ["right", "y", "z"], answer: 0 });

  test("each rotation moves the key with its option", () => {
    const variants = build(LETTERED, rows.slice(0, 1), { rotate: true });
    expect(variants.map(({ variant, text, targets }) => `${variant} ${text} ${targets}`)).toEqual([
      "0 q0 A. right B. y C. z A",
      "1 q0 A. z B. right C. y B",
      "2 q0 A. y B. z C. right C",
    ]);
  });

  test("options may be separate columns", () => {
    const source = `${HEAD}doc_to_text: "(A) {{x.strip()}} (B) {{ y }}"\ndoc_to_choice: ["(A)", "(B)"]`;
    const [, turned] = build(source, [{ x: "1", y: "2", answer: "(A)" }], { rotate: true });
    expect(turned).toMatchObject({ text: "(A) 2 (B) 1", targets: ["(B)"] });
  });

  test("a shuffle is even, repeatable, and right in examples too", () => {
    const shuffled = (seed) =>
      build(`${LETTERED}shuffle_options: ${seed}`, rows, { examples: rows, shots: 1 });
    const keys = (seed) => shuffled(seed).map(({ targets }) => targets[0]);
    for (const { text, targets, prefix } of shuffled(1)) {
      expect(text).toContain(`${targets[0]}. right`);
      expect(prefix.examples[0].text).toContain(`${prefix.examples[0].answer}. right`);
    }
    for (const letter of "ABC") expect(keys(1).filter((key) => key === letter).length).toBeGreaterThan(75);
    expect(keys(1)).toEqual(keys(1));
    expect(keys(1)).not.toEqual(keys(2));
  });

  test("rotation is refused where the prompt does not show the options", () => {
    expect(rotationRefusal(definitionOf(LETTERED))).toBeNull();
    expect(() => build(YES_NO, rows, { rotate: true })).toThrow(/set options_column/);
    const hidden = `${HEAD}doc_to_text: q\noptions_column: o`;
    expect(() => build(hidden, rows, { rotate: true })).toThrow(/not shown by doc_to_text/);
  });
});

test("a bank's task letters 2 to 26 options", () => {
  const source = bankTaskSource({ name: "yes", dataset: "010", shots: 1, tagColumns: ["course"] });
  expect(definitionOf(source)).toMatchObject({
    name: "yes",
    dataset: { path: "010" },
    exampleSplit: "dev",
    shots: 1,
  });
  const row = (count) => ({
    question: ` Q${count} `,
    choices: [..."abcdefghijklmnopqrstuvwxyz!".slice(0, count)],
    answer: count - 1,
    course: "x",
  });
  const [short, long] = build(source, [row(2), row(26)], { examples: [row(3)], shots: 1 });
  expect(short.prompt()).toBe("Q3\nA. a\nB. b\nC. c\nAnswer: C\n\nQ2\nA. a\nB. b\nAnswer:");
  expect(long.targets).toEqual(["Z"]);
  for (const count of [1, 27]) expect(() => build(source, [row(count)])).toThrow(/2 to 26/);
});
