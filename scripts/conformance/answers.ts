import path from "node:path";
import { layOut } from "./benchmarks";
import { compareChoices, NEAR_TIE, type Pair, pairRows, samePrompt, scoreDifference } from "./compare";
import type { Harness } from "./harness";
import type { Evaluated } from "./milbench";
import { report, type Setting, variantsOf } from "./setting";

/** Logprobs that are each off by half a near-tie move a share of probability by no more than this. */
const SCORE_TOLERANCE = NEAR_TIE / 4;

const rowName = ({ ours }: Pair) => `${ours.task} row ${ours.index}`;
const largest = (values: number[]) => Math.max(0, ...values).toFixed(4);
const withError = (...figures: unknown[]) =>
  figures.flatMap((figure) => (typeof figure === "number" ? figure.toFixed(6) : [])).join(" ± ");

function checkChoices(label: string, pairs: Pair[]): boolean {
  const rows = pairs.map((pair) => ({ pair, ...compareChoices(pair), off: scoreDifference(pair) }));
  const [same, others] = [rows.filter((row) => row.same), rows.filter((row) => !row.same)];
  const misscored = same.filter(({ off }) => off > SCORE_TOLERANCE);
  return report(
    misscored.length === 0 && others.every(({ gap }) => gap <= NEAR_TIE),
    `${label}: ${same.length} of ${rows.length} answers the same; logprobs differ by at most ` +
      `${largest(rows.map(({ drift }) => drift))}, and those rows' scores by ${largest(same.map(({ off }) => off))}`,
    [
      ...others.map(({ pair, gap }) => `${rowName(pair)}: another answer, ${gap.toFixed(4)} behind`),
      ...misscored.map(({ pair }) => `${rowName(pair)}: the same answer, but another score`),
    ],
  );
}

function textOf({ ours: { reply, task } }: Pair): string {
  if (reply.method !== "generate" || !reply.generations[0]) throw new Error(`${task} has no generated text.`);
  return reply.generations[0].text;
}

function checkTexts(label: string, pairs: Pair[], harness: Harness, model: string): boolean {
  const parted = pairs.filter((pair) => textOf(pair) !== pair.theirs.text);
  const gaps = harness.gaps(
    model,
    parted.map((pair) => [pair.ours.prompt, pair.theirs.text ?? "", textOf(pair)]),
  );
  // MilBench shows the first pipeline's reading as the answer. Every pipeline's score is compared.
  const agrees = (pair: Pair) =>
    (pair.ours.answer ?? "[invalid]") === Object.values(pair.theirs.extracted)[0] &&
    scoreDifference(pair) === 0;
  const misread = pairs.filter((pair) => !parted.includes(pair) && !agrees(pair));
  return report(
    misread.length === 0 && gaps.every((gap) => Math.abs(gap) <= NEAR_TIE),
    `${label}: ${pairs.filter(agrees).length} of ${pairs.length} answers the same, ${pairs.length - parted.length} texts identical`,
    [
      ...parted.map(
        (pair, place) =>
          `${rowName(pair)}: the texts part at a gap of ${gaps[place]?.toFixed(4)}; ${agrees(pair) ? "the same" : "another"} answer`,
      ),
      ...misread.map((pair) => `${rowName(pair)}: the same text, but another answer or score`),
    ],
  );
}

/** Where every row scored alike, so must the whole: the task's or group's value and its standard error. */
function checkTotals(
  name: string,
  pairs: Pair[],
  theirs: Record<string, unknown>,
  { results }: Evaluated,
): boolean {
  const alike = pairs.every((pair) => scoreDifference(pair) === 0);
  const passes = results
    .filter(({ task }) => task === name)
    .map(({ metric, value, stderr }) => {
      const [base, pipeline = "none"] = metric.replace("mc2", "acc").split(",");
      const mine = withError(value, stderr);
      const other = withError(theirs[`${base},${pipeline}`], theirs[`${base}_stderr,${pipeline}`]);
      return report(mine === other || !alike, `  ${metric}: ${mine}; the harness ${other}`);
    });
  return passes.length > 0 && passes.every(Boolean);
}

/** Has one real model answer the same first rows on both sides. */
export async function checkAnswers(
  setting: Setting,
  { model, rows }: { model: string; rows: number },
): Promise<boolean> {
  const { harness, milbench, data, work, benchmarks } = setting;
  const folder = path.join(work, `rows-${rows}`);
  layOut(folder, { data, harnessTasks: harness.tasksFolder }, rows);
  const passes: boolean[] = [];
  for (const benchmark of benchmarks) {
    const {
      name: task,
      shots: [shots = 0],
    } = benchmark;
    const theirs = harness.run({ folder: path.join(folder, "tasks"), task, shots, model });
    for (const { label, flags } of variantsOf(benchmark, folder, shots).slice(0, 1)) {
      const ours = await milbench.evaluate(["--local", harness.inFloat32(model), ...flags]);
      const pairs = pairRows(theirs.rows, ours.samples);
      if (!pairs.every(samePrompt)) passes.push(report(false, `${label}: the prompts differ`));
      const generated = pairs[0]?.theirs.text !== null;
      passes.push(generated ? checkTexts(label, pairs, harness, model) : checkChoices(label, pairs));
      passes.push(checkTotals(task, pairs, theirs.results, ours));
    }
  }
  return passes.every(Boolean);
}
