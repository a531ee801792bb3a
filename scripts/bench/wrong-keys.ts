import fs from "node:fs";
import path from "node:path";
import { gunzipSync } from "node:zlib";
import Papa from "papaparse";
import { parseLiteral } from "@/lib/core/python/literals";
import { type Ballot, NO_VOTE } from "@/lib/core/review/consensus";
import { rankSuspects } from "@/lib/core/review/rank";
import type { ReviewedQuestion } from "@/lib/core/review/suspect";
import type { Benchmark, Finding } from "./benchmark";

const TOP_SHARE = 0.05;
const TARGET = 0.63;
const WRONG_KEY = "wrong_groundtruth";

type Row = Record<string, string>;

interface Judged {
  stem: string;
  options: string[];
  key: number;
  letters: string[];
  /** The reviewers' label, which the ranking never sees. */
  label: string | undefined;
}

function readCsv<Parsed>(file: string, header: boolean): Parsed[] {
  const bytes = fs.readFileSync(file);
  const text = (file.endsWith(".gz") ? gunzipSync(bytes) : bytes).toString();
  return Papa.parse<Parsed>(text, { header, delimiter: ",", skipEmptyLines: true }).data;
}

const placeOf = (letter = "") => ["A", "B", "C", "D"].indexOf(letter.trim());
const wordingOf = ({ question = "", choices = "" }: Row) => ({
  stem: question,
  options: parseLiteral(choices) as string[],
});

function fourteenModels(data: string): Judged[] {
  return readCsv<Row>(path.join(data, "model-results", "helm-redux-14-models.csv.gz"), true).map((row) => ({
    ...wordingOf(row),
    key: Number(row.groundtruth_answer),
    letters: Object.values(row).slice(4, 18),
    label: row.error_type,
  }));
}

/** All of MMLU that the ten models answered. Only some of it is labelled. */
function tenModels(data: string): Judged[] {
  const labels = readCsv<Row>(path.join(data, "mmlu-redux", "labels.csv"), true);
  const labelAt = new Map(labels.map((row) => [`${row.subject} ${row.test_row}`, row.error_type]));
  const folder = path.join(data, "model-results", "helm-mmlu-10-models");
  return fs.readdirSync(folder).flatMap((file) => {
    const subject = path.basename(file, ".csv.gz");
    const answered = new Map(
      readCsv<Row>(path.join(folder, file), true).map((row) => [JSON.stringify(wordingOf(row)), row]),
    );
    const rows = readCsv<string[]>(path.join(data, "mmlu", "test", `${subject}_test.csv`), false);
    return rows.flatMap(([stem = "", ...cells], place) => {
      const wording = { stem, options: cells.slice(0, 4) };
      const row = answered.get(JSON.stringify(wording));
      if (!row) return [];
      const label = labelAt.get(`${subject} ${place}`);
      return { ...wording, key: placeOf(cells[4]), letters: Object.values(row).slice(2), label };
    });
  });
}

function queueOrder(bank: Judged[]): Judged[] {
  const questions = bank.map(
    ({ stem, options, key }, position): ReviewedQuestion => ({
      position,
      stem,
      options,
      keys: [key],
      answers: options.slice(key, key + 1),
    }),
  );
  const ballots = (bank[0]?.letters ?? []).map(
    (_, model): Ballot => Int16Array.from(bank, ({ letters }) => Math.max(NO_VOTE, placeOf(letters[model]))),
  );
  return rankSuspects(questions, ballots).flatMap(({ position }) => bank[position] ?? []);
}

function marginOrder(bank: Judged[]): Judged[] {
  const margins = bank.map((question) => {
    const votes = question.options.map(
      (_, place) => question.letters.filter((letter) => placeOf(letter) === place).length,
    );
    return { question, margin: Math.max(...votes.toSpliced(question.key, 1)) - (votes[question.key] ?? 0) };
  });
  return margins.sort((a, b) => b.margin - a.margin).map(({ question }) => question);
}

function measure(what: string, bank: Judged[], target?: number): Finding[] {
  const top = Math.round(TOP_SHARE * bank.filter(({ label }) => label).length);
  const wrongKeys = (among: Judged[]) => among.filter(({ label }) => label === WRONG_KEY).length;
  const found = (order: Judged[]) => wrongKeys(order.filter(({ label }) => label).slice(0, top));
  const all = wrongKeys(bank);
  const describe = (count: number) =>
    `${((100 * count) / all).toFixed(1)}% (${count} of ${all} in the top ${top})`;
  const own = found(queueOrder(bank));
  return [
    {
      what: `${what}, review queue`,
      measured: describe(own),
      ...(target && { target: `${100 * target}%`, met: own / all >= target }),
    },
    { what: `${what}, plain vote margin`, measured: describe(found(marginOrder(bank))) },
  ];
}

/** How many of the keys that MMLU-Redux's reviewers found wrong are at the top of the review queue? */
export const wrongKeys: Benchmark = async ({ data }) => [
  ...measure("14 models", fourteenModels(data), TARGET),
  ...measure("10 models", tenModels(data)),
];
