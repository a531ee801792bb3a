import { mkdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { scratchFolder } from "./scratch";

/** The paper's MMLU task, key for key. */
export const PAPER_TASK = String.raw`task: mmlu
dataset_path: cais/mmlu
dataset_subset: all
test_split: test
fewshot_split: dev
fewshot_config:
  sampler: first_n
  filter_column: subject
num_fewshot: 5
doc_to_text: "{{question.strip()}}\nA. {{choices[0]}}\nB. {{choices[1]}}\nC. {{choices[2]}}\nD. {{choices[3]}}\nAnswer:"
doc_to_choice: ["A", "B", "C", "D"]
doc_to_target: answer
metadata:
  - version: "0.0.1"
`;

/** Sums with four options, in MMLU's columns, grouped by subject. */
export function sums(count, subjects = 3, first = 0) {
  return Array.from({ length: count }, (_, place) => {
    const left = first + place;
    const answer = (left * 7) % 4;
    return {
      question: `What is ${left} plus 10?`,
      subject: `subject_${String(Math.floor((place * subjects) / count)).padStart(2, "0")}`,
      choices: [0, 1, 2, 3].map((option) => String(left + 10 + option - answer)),
      answer,
    };
  });
}

export const jsonLines = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join("");

/** The right letter for the last sum in a prompt, for a test server that knows the answers. */
export function solveSum(prompt) {
  const [, left] = [...prompt.matchAll(/What is (\d+) plus 10/g)].at(-1) ?? [];
  return "ABCD"[(Number(left ?? 0) * 7) % 4];
}

/** A folder with a test and a dev split, and a task file `exam.yaml` that reads them. */
export function writeExam({ rows = sums(30), name = "exam", edit = (yaml) => yaml } = {}) {
  const folder = scratchFolder();
  const subjects = new Set(rows.map((row) => row.subject)).size;
  const data = path.join(folder, "data");
  mkdirSync(data);
  writeFileSync(path.join(data, "test.jsonl"), jsonLines(rows));
  writeFileSync(path.join(data, "dev.jsonl"), jsonLines(sums(5 * subjects, subjects, 1_000_000_000)));
  const local =
    "dataset_path: json\ndataset_kwargs: {data_files: {test: data/test.jsonl, dev: data/dev.jsonl}}\n";
  const yaml = PAPER_TASK.replace("mmlu", name).replace(/dataset_path.*\n.*\n/, local);
  const file = path.join(folder, "exam.yaml");
  writeFileSync(file, edit(yaml));
  return { folder, data, file };
}
