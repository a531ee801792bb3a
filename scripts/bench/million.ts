import fs from "node:fs";
import path from "node:path";
import { scratchFolder } from "@/e2e/support/scratch";
import { openDataset } from "@/lib/adapters/dataset-files";
import type { Benchmark, Finding } from "./benchmark";
import { milbench, mmluOn, timed } from "./clients";
import { describe, STATES } from "./comparison";
import { MMLU_QUESTIONS } from "./harness-cost";
import type { Measured } from "./measure";
import { withInstantServer } from "./servers";

const MILLION = 1_000_000;
/** PostgreSQL's buffers (128 MB) fill, and V8's heap grows to its working size. */
const MOST_GROWTH = 2;

/** MMLU's questions over and over, each made distinct, so that subjects return throughout the file. */
export async function writeQuestions(data: string, count: number): Promise<string> {
  const opened = await openDataset({ kind: "path", path: path.join(data, "mmlu") }, { splits: ["test"] });
  const rows = [];
  for (const split of opened.splits)
    for await (const batch of split.rows()) rows.push(...batch.map((row) => JSON.parse(row)));
  await opened.close();
  const file = path.join(scratchFolder(), "questions.jsonl");
  for (let from = 0; from < count; from += rows.length) {
    const lines = rows
      .slice(0, count - from)
      .map((row, place) => `${JSON.stringify({ ...row, question: `${from + place}. ${row.question}` })}\n`);
    fs.appendFileSync(file, lines.join(""));
  }
  return file;
}

function compared(what: string, large: Measured, small: Measured): Finding[] {
  const rates = { large: MILLION / large.seconds, small: MMLU_QUESTIONS / small.seconds };
  const spell = (run: Measured, rate: number) => `${describe(run)}, ${Math.round(rate)} a second`;
  return [
    {
      what: `${what}, a million`,
      measured: spell(large, rates.large),
      target: `the rate below, and ${MOST_GROWTH} times its memory`,
      met: rates.large >= rates.small && large.megabytes <= small.megabytes * MOST_GROWTH,
    },
    { what: `${what}, ${MMLU_QUESTIONS}`, measured: spell(small, rates.small) },
  ];
}

/** A million five-shot questions in one run, beside as many as MMLU has. It needs 3 GB of disk. */
export const million: Benchmark = ({ data }) =>
  withInstantServer(async (target) => {
    async function twice(count: number, sampleMs: number) {
      const launch = milbench(target, mmluOn(await writeQuestions(data, count), data));
      return { empty: await timed(launch, count, sampleMs), stored: await timed(launch, count, sampleMs) };
    }
    const small = await twice(MMLU_QUESTIONS, 250);
    const large = await twice(MILLION, 500);
    return [
      ...compared(STATES.stored, large.stored, small.stored),
      ...compared(STATES.empty, large.empty, small.empty),
    ];
  });
