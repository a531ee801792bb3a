import { describe, expect, test } from "vitest";
import { expandGroup } from "./expand-group";
import { parseTaskFile } from "./task-file";

const BASE =
  "task: quiz\ndataset_path: quiz\ntest_split: test\ndoc_to_text: question\ndoc_to_target: answer\n";
const definitionOf = (source, options?) => parseTaskFile(source, options).definition;

describe("the paper's format", () => {
  const paper = `task: mmlu
dataset_path: cais/mmlu
dataset_subset: all
test_split: test
fewshot_split: dev
fewshot_config:
  sampler: first_n
  filter_column: subject
  num_fewshot: 5
doc_to_text: "{{question}}\\nA. {{choices[0]}}\\nB. {{choices[1]}}\\nAnswer:"
doc_to_choice: ["A", "B"]
doc_to_target: answer
metadata:
  - version: "0.0.1"
`;

  test("is a multiple-choice task with examples by subject", () => {
    expect(parseTaskFile(paper)).toMatchObject({
      source: paper,
      definition: {
        version: "0.0.1",
        dataset: { path: "cais/mmlu", subset: "all" },
        exampleSplit: "dev",
        shots: 5,
        examples: { sampler: "first_n", filterColumn: "subject" },
        options: { source: ["choices[0]", "choices[1]"] },
        scoring: { outputType: "multiple_choice" },
      },
    });
  });

  test("is the same when copied from the page, with ␣ and without indentation", () => {
    expect(definitionOf(paper.replace(/^ +/gm, "").replaceAll(". {{", ".␣{{"))).toEqual(definitionOf(paper));
  });
});

test("defaults are lm-evaluation-harness's, and a definition is plain JSON", () => {
  const definition = definitionOf(
    `${BASE}training_split: train\nshould_decontaminate: true\ndataset_name: null`,
  );
  expect(definition).toMatchObject({
    exampleSplit: "train",
    shots: null,
    layout: { targetDelimiter: " ", exampleDelimiter: "\n\n" },
    scoring: { outputType: "generate_until", generation: { maxTokens: 256, temperature: 0, stop: ["\n\n"] } },
  });
  expect(JSON.parse(JSON.stringify(definition))).toStrictEqual(definition);
});

test("do_sample: false is greedy whatever the temperature", () => {
  const settings =
    "generation_kwargs: {do_sample: false, temperature: 0.7, top_k: 5, until: x, max_gen_toks: 9}";
  expect(definitionOf(BASE + settings).scoring.generation).toEqual({
    maxTokens: 9,
    temperature: 0,
    stop: ["x"],
  });
});

test.each([
  ["doc_to_txt: x", 6, /doc_to_txt is not supported. Did you mean "doc_to_text"/],
  ["doc_to_image: image", 6, /doc_to_image is not supported/],
  ["until: x", 6, /check its indentation/],
  ["process_docs: !function utils.go", 6, /process_docs uses !function.*row_filter/],
  [
    "fewshot_config:\n  sampler: first_n\n  samples: !function a.b",
    8,
    /fewshot_config.samples uses !function/,
  ],
  ["class: !function a.B", 6, /written in Python/],
  ["metric_list:\n  - metric: exact_match\n  - metric: bleu", 8, /"bleu"/],
  ["filter_list:\n  - name: a\n    filter: [{function: custom}]", 7, /"custom"/],
  ["generation_kwargs:\n  until: x\n  min_p: 0.1", 8, /generation_kwargs.min_p is not supported/],
  ["doc_to_choice: [no, yes]", 6, /put yes, no, true and false in quotes/],
  ["num_fewshot: five", 6, /num_fewshot must be a whole number/],
  ["num_fewshot: 1\nfewshot_config: {num_fewshot: 2}", 6, /differ/],
  ['description: "{{subject|shout}}"', 6, /template in description.*"shout"/],
  ["output_type: multiple_choice", 6, /needs doc_to_choice/],
  ["shuffle_options: 1", 6, /needs options_column/],
  ["include: base.yaml", 6, /not available/],
  ["doc_to_target:", 1, /doc_to_target is missing/],
])("refuses %j at its line", (extra, line, message) => {
  const load = () => parseTaskFile(BASE + extra, { file: "quiz.yaml" });
  expect(load).toThrow(message);
  expect(load).toThrow(`quiz.yaml, line ${line}: `);
  expect(load).toThrow(expect.objectContaining({ code: "invalid", details: { file: "quiz.yaml", line } }));
});

describe("include", () => {
  const files = {
    "t/base": `${BASE}fewshot_config: {sampler: first_n}\nprocess_docs: !function a.b\nmetadata: {version: 2.0}`,
    "t/sub/more": "include: ../base\nfewshot_config: {filter_column: unit}\nprocess_docs: null",
    "t/sub/loop": "include: ./task.yaml",
  };
  const options = { file: "t/sub/task.yaml", readInclude: (path) => files[path] };

  test("merges shallowly, into a source that stands alone", () => {
    const file = parseTaskFile("task: 'no'\ninclude: more", options);
    expect(file.definition).toMatchObject({
      name: "no",
      version: "2.0",
      examples: { sampler: "default", filterColumn: "unit" },
    });
    expect(parseTaskFile(file.source)).toEqual(file);
  });

  test.each([
    ["../base", /^t\/base, line 7: process_docs/],
    ["loop", /included twice/],
    ["/base", /relative/],
  ])("refuses %s", (path, message) =>
    expect(() => parseTaskFile(`include: ${path}`, options)).toThrow(message),
  );
});

describe("groups", () => {
  const task = (name, extra = "") => `${BASE}task: ${name}\n${extra}`;
  const expand = (name, ...sources) => {
    const files = [task("b", "tag: both"), task("a", "tag: both"), task("c"), ...sources].map((source) =>
      parseTaskFile(source),
    );
    const lookup = (wanted) =>
      files.find((file) => (file.definition ?? file.group).name === wanted) ??
      files.filter((file) => file.definition?.tags.includes(wanted));
    return expandGroup(name, lookup);
  };
  const shots = ({ tasks }) => tasks.map(({ definition }) => `${definition.name}:${definition.shots}`);

  test("a tag gives its tasks in name order, and no score of its own", () => {
    expect(shots(expand("both"))).toEqual(["a:null", "b:null"]);
    expect(expand("both").groups).toEqual([]);
  });

  test("overrides reach the leaves, and each group lists its own", () => {
    const expanded = expand(
      "all",
      "group: inner\ntask: [both]\nnum_fewshot: 1\naggregate_metric_list: [{metric: acc, weight_by_size: false}]",
      "group: all\ntask: [inner, {task: c, num_fewshot: 3}, a]\nnum_fewshot: 2\naggregate_metric_list: {metric: acc}",
    );
    expect(shots(expanded)).toEqual(["a:2", "b:2", "c:3"]);
    expect(expanded.groups).toMatchObject([
      {
        name: "all",
        tasks: ["a", "b", "c"],
        aggregates: [{ metric: "acc", weightBySize: true, filters: null }],
      },
      { name: "inner", tasks: ["a", "b"], aggregates: [{ weightBySize: false }] },
    ]);
    for (const leaf of expanded.tasks) expect(parseTaskFile(leaf.source)).toEqual(leaf);
  });

  test("a task or group may be written in place", () => {
    const own = "{task: d, dataset_path: x, test_split: t, doc_to_text: q, doc_to_target: a}";
    expect(shots(expand("g", `group: g\ntask: [{group: h, task: [c]}, ${own}]`))).toEqual([
      "c:null",
      "g::d:null",
    ]);
  });

  test.each([
    ["[nope]", /no task, group or tag named nope, which the group g lists/],
    ["[g]", /g > g/],
    ["[a, {task: a, num_fewshot: 1}]", /twice/],
    ["[{task: a, shots: 1}]", /shots is not supported/],
  ])("refuses the members %s", (members, message) => {
    expect(() => expand("g", `group: g\ntask: ${members}`)).toThrow(message);
  });
});
