import fs from "node:fs";
import { Command } from "commander";
import { wholeNumber } from "@/scripts/cli/flags";
import { printTable } from "@/scripts/cli/output";
import { runFaults, type Struck } from "./suite";

const RECOVERY_LIMIT_SECONDS = 30;

const { count, seed } = new Command("npm run faults --")
  .description("strike a running installation with faults, and compare its results with undisturbed ones")
  .option("--count <n>", "how many faults", wholeNumber(1), 100)
  .option("--seed <n>", "decides their order, targets and lengths", wholeNumber(0), 1)
  .parse()
  .opts<{ count: number; seed: number }>();

const onFault = ({ fault, during, recoverySeconds }: Struck) =>
  console.error(`${fault} during ${during}: going again after ${recoverySeconds.toFixed(1)} s`);
const { struck, compared, skipped, folder } = await runFaults({ count, seed, onFault });

const longest = (faults: Struck[]) => Math.max(...faults.map(({ recoverySeconds }) => recoverySeconds));
const rows = [...new Set(struck.map(({ fault }) => fault))].sort().map((name) => {
  const ofKind = struck.filter(({ fault }) => fault === name);
  return [name, String(ofKind.length), `${longest(ofKind).toFixed(1)} s`];
});
printTable(["Fault", "Times", "Longest recovery"], rows);
console.log();
printTable(
  ["Work", "Jobs", "Rows in each", "Unlike the undisturbed one"],
  compared.map(({ name, jobs, rows, differences }) => [
    name,
    String(jobs),
    String(rows),
    String(differences.length),
  ]),
);
if (skipped) console.log(skipped);

const problems = compared.flatMap(({ differences }) => differences);
if (longest(struck) > RECOVERY_LIMIT_SECONDS)
  problems.push(`A recovery took over ${RECOVERY_LIMIT_SECONDS} s.`);
if (problems.length > 0)
  console.error([...problems, `The product's log and any such files are in ${folder}.`].join("\n"));
else fs.rmSync(folder, { recursive: true });
process.exit(problems.length > 0 ? 1 : 0);
