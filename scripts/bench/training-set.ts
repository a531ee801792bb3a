import fs from "node:fs";
import path from "node:path";
import { gunzipSync } from "node:zlib";
import { scratchFolder } from "@/e2e/support/scratch";
import { seededRandom } from "@/lib/core/stats/random";
import { figure } from "@/lib/core/text/numbers";
import type { Report } from "@/lib/core/training-data/recipe";
import { splitText } from "@/lib/core/training-data/split-text";
import { type Benchmark, type BenchSettings, type Finding, timeAndMemory } from "./benchmark";
import { measureCommand } from "./clients";

const ROWS = 800_000;
/** One row in so many is a copy, and one a copy with a word added. */
const COPY_EVERY = 100;

function readManuals({ data }: BenchSettings): string[] {
  const folder = path.join(data, "army-text");
  return fs
    .readdirSync(folder)
    .map((name) => gunzipSync(fs.readFileSync(path.join(folder, name))).toString());
}

const sentencesOf = (manuals: string[]) =>
  manuals
    .flatMap((text) => text.replace(/\s+/g, " ").split(/(?<=[a-z]\.) /))
    .filter(({ length }) => length > 40 && length < 400);

/** An empty installation that holds MMLU. */
async function installation({ data }: BenchSettings) {
  const env = { MILBENCH_HOME: scratchFolder() };
  const run = (...args: string[]) => measureCommand(args, env);
  await run("dataset", "import", path.join(data, "mmlu"), "--name", "cais/mmlu:all", "--public");

  async function build(name: string, rows: Iterable<object>) {
    const file = path.join(scratchFolder(), "rows.jsonl");
    const output = fs.openSync(file, "w");
    for (const row of rows) fs.writeFileSync(output, `${JSON.stringify(row)}\n`);
    fs.closeSync(output);
    await run("training-set", "import", file, "--name", name);
    const built = await run("training-set", "build", "--name", name, "--dataset", name, "--json");
    const report: Report = JSON.parse(built.stdout).report;
    if (report.gate.unchecked.includes("mmlu")) throw new Error("The gate did not hold MMLU.");
    const caught = report.gate.checked.find(({ tasks }) => tasks.includes("mmlu"))?.rows ?? 0;
    const { contaminated } = report.removed;
    const gated = report.train + report.validation + contaminated;
    return { ...built, report, caught, gated, megabytesOfText: fs.statSync(file).size / 2 ** 20 };
  }
  return { run, build };
}

function* drawnRows(sentences: string[]) {
  const random = seededRandom(1);
  const draw = () => sentences[Math.floor(random() * sentences.length)];
  let row = { instruction: "", output: "" };
  for (let place = 0; place < ROWS; place++) {
    if (place % COPY_EVERY === 2) yield { ...row, output: `${row.output} Indeed.` };
    else if (place % COPY_EVERY === 1) yield row;
    else {
      row = { instruction: `Explain this: ${draw()}`, output: [draw(), draw(), draw(), draw()].join(" ") };
      yield row;
    }
  }
}

/** Rows of five sentences from the field manuals, deduplicated, gated against MMLU, shuffled and stored. */
export const trainingSet: Benchmark = async (settings) => {
  const { build } = await installation(settings);
  const built = await build("large", drawnRows(sentencesOf(readManuals(settings))));
  const { exact, near } = built.report.removed;
  return [
    {
      what: `Building a set of ${figure(ROWS)} rows (${Math.round(built.megabytesOfText)} MB)`,
      measured: timeAndMemory(built),
      target: "under 180 s and 2 GB",
      met: built.seconds < 180 && built.megabytes < 2048,
    },
    {
      what: `Duplicates found, of ${figure(ROWS / COPY_EVERY)} planted of each kind`,
      measured: `${figure(exact)} exact, ${figure(near)} near`,
    },
  ];
};

/** How many MMLU questions the gate catches when they are disguised, and how much doctrine it removes. */
export const contamination: Benchmark = async (settings) => {
  const { run, build } = await installation(settings);
  const exported = await run("dataset", "export", "cais/mmlu:all", "--split", "test");
  const questions: { question: string; choices: string[]; answer: number }[] = exported.stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const disguised = (text: string) =>
    text
      .toUpperCase()
      .replace(/\s+/g, " ")
      .replace(/(.{30,}?) /g, "$1\n");
  const manuals = readManuals(settings);
  const trials: Record<string, object[]> = {
    "MMLU re-cased and re-wrapped, with its options": questions.map(({ question, choices }) => ({
      instruction: disguised(
        `Help me with this one: ${question} ${choices.map((text, place) => `(${place + 1}) ${text}`).join(" ")} Thanks.`,
      ),
      output: "The second.",
    })),
    "MMLU re-cased and re-wrapped, the question alone": questions.map(({ question }) => ({
      instruction: disguised(question),
      output: "It depends.",
    })),
    "Doctrine, in parts for pretraining": manuals
      .flatMap((text) => splitText(text))
      .map((text) => ({ text })),
    "Doctrine, a sentence a row": sentencesOf(manuals).map((text) => ({ text })),
  };
  const findings: Finding[] = [];
  for (const [what, rows] of Object.entries(trials)) {
    // A set cannot be empty, so each has one row that stays.
    const spare = Object.fromEntries(Object.keys(rows[0] ?? {}).map((column) => [column, "Spare"]));
    const { caught, gated } = await build(`trial-${findings.length}`, [spare, ...rows]);
    findings.push({ what, measured: `${figure(caught)} of ${figure(gated - 1)} removed` });
  }
  return findings;
};
