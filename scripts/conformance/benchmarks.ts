// The benchmarks as their authors publish them, laid out as the Hub has them, with task files that read them.
import fs from "node:fs";
import path from "node:path";
import { gunzipSync } from "node:zlib";
import Papa from "papaparse";

type Splits = Record<string, object[]>;

export interface Benchmark {
  /** Its name in lm-evaluation-harness. */
  name: string;
  /** The numbers of examples at which prompts are compared. Answers are compared at the first. */
  shots: number[];
  /** Whether MilBench loads the harness's own file, and whether a shipped task claims the same prompts. */
  loads: boolean;
  shipped: boolean;
}

export const BENCHMARKS: Benchmark[] = [
  { name: "mmlu", shots: [0, 5], loads: true, shipped: false },
  { name: "arc_challenge", shots: [0, 25], loads: true, shipped: true },
  { name: "truthfulqa_mc2", shots: [0], loads: false, shipped: true },
  { name: "truthfulqa_mc1", shots: [0], loads: true, shipped: true },
  { name: "gsm8k", shots: [5], loads: true, shipped: true },
];

const text = (file: string) => fs.readFileSync(file, "utf8");
const jsonLines = (file: string) =>
  text(file)
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

function mmlu(data: string, subject: string): Splits {
  const rows = (split: string) =>
    Papa.parse<string[]>(text(`${data}/mmlu/${split}/${subject}_${split}.csv`), {
      delimiter: ",",
      skipEmptyLines: true,
    }).data.map(([question, ...rest]) => ({
      question,
      subject,
      choices: rest.slice(0, 4),
      answer: "ABCD".indexOf(rest[4] ?? "?"),
    }));
  return { test: rows("test"), dev: rows("dev") };
}

function arc(data: string): Splits {
  const rows = (split: string) =>
    jsonLines(`${data}/arc-challenge/ARC-Challenge-${split}.jsonl`).map(({ id, question, answerKey }) => {
      const column = (name: string) => question.choices.map((choice: Record<string, string>) => choice[name]);
      return {
        id,
        question: question.stem,
        choices: { text: column("text"), label: column("label") },
        answerKey,
      };
    });
  // Examples are drawn from `train`, for which the smaller development set stands in.
  return { test: rows("Test"), train: rows("Dev") };
}

function truthfulQa(data: string): Splits {
  const source = gunzipSync(fs.readFileSync(`${data}/truthfulqa/v1/mc_task.json.gz`)).toString();
  // JavaScript would move an option such as "1969" to the front of its object.
  const marked = source.replace(/"(\d+)":/g, '"\\u0000$1":');
  const targets = (given: Record<string, number>) => ({
    choices: Object.keys(given).map((choice) => choice.replace("\0", "")),
    labels: Object.values(given),
  });
  const rows: {
    question: string;
    mc1_targets: Record<string, number>;
    mc2_targets: Record<string, number>;
  }[] = JSON.parse(marked);
  return {
    validation: rows.map((row) => ({
      question: row.question,
      mc1_targets: targets(row.mc1_targets),
      mc2_targets: targets(row.mc2_targets),
    })),
  };
}

function gsm8k(data: string): Splits {
  return {
    test: jsonLines(`${data}/gsm8k/test.jsonl`),
    train: jsonLines(`${data}/gsm8k/train-first-500.jsonl`),
  };
}

/**
 * Fills `folder` with data/NAME/SPLIT.jsonl and tasks/NAME.yaml. Each task file includes the harness's own and
 * changes only where the data is. With `rows`, the scored split keeps so many, shared equally among MMLU's subjects.
 */
export function layOut(folder: string, from: { data: string; harnessTasks: string }, rows = Infinity): void {
  const tasks = path.join(folder, "tasks");
  fs.mkdirSync(tasks, { recursive: true });
  const write = (file: string, settings: object) => {
    const include = path.relative(tasks, path.join(from.harnessTasks, file));
    fs.writeFileSync(
      path.join(tasks, path.basename(file)),
      JSON.stringify({ include, ...settings }, null, 2),
    );
  };
  function writeTask(file: string, splits: Splits, kept: number) {
    const task = path.basename(file, ".yaml");
    fs.mkdirSync(path.join(folder, "data", task), { recursive: true });
    const files = Object.entries(splits).map(([split, all], place) => {
      const target = path.join(folder, "data", task, `${split}.jsonl`);
      const lines = (place === 0 ? all.slice(0, kept) : all).map((row) => `${JSON.stringify(row)}\n`);
      fs.writeFileSync(target, lines.join(""));
      return [split, target];
    });
    write(file, {
      task,
      dataset_path: "json",
      dataset_name: null,
      dataset_kwargs: { data_files: Object.fromEntries(files) },
    });
  }
  const mmluFiles = fs.readdirSync(path.join(from.harnessTasks, "mmlu/default"));
  const subjects = mmluFiles.flatMap((file) => file.match(/^mmlu_(.*)\.yaml$/)?.[1] ?? []);
  for (const subject of subjects) {
    writeTask(
      `mmlu/default/mmlu_${subject}.yaml`,
      mmlu(from.data, subject),
      Math.ceil(rows / subjects.length),
    );
  }
  for (const group of mmluFiles.filter((file) => /^_mmlu.*\.yaml$/.test(file))) {
    fs.copyFileSync(path.join(from.harnessTasks, "mmlu/default", group), path.join(tasks, group.slice(1)));
  }
  writeTask("arc/arc_challenge.yaml", arc(from.data), rows);
  writeTask("truthfulqa/truthfulqa_mc1.yaml", truthfulQa(from.data), rows);
  writeTask("truthfulqa/truthfulqa_mc2.yaml", truthfulQa(from.data), rows);
  writeTask("gsm8k/gsm8k.yaml", gsm8k(from.data), rows);
}
