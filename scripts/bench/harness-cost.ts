import path from "node:path";
import { type Benchmark, type Finding, timeAndMemory } from "./benchmark";
import { lmEval, milbench } from "./clients";
import { type Measured, median, scratchFolder } from "./measure";
import { withInstantServer } from "./servers";

const MMLU_QUESTIONS = 14_042;

/** All of MMLU against a server that answers at once: what is left is the evaluator's own cost. */
export const harnessCost: Benchmark = (settings) =>
  withInstantServer(async (target) => {
    const task = ["--task", "mmlu", "--data", path.join(settings.data, "mmlu")];
    const usedHome = scratchFolder();
    const samples = path.join(scratchFolder(), "samples.jsonl");
    await milbench(target, [...task, "--samples", samples], MMLU_QUESTIONS, usedHome);

    const runs = { first: [] as Measured[], later: [] as Measured[], peer: [] as Measured[] };
    for (let round = 0; round < settings.runs; round++) {
      runs.first.push(await milbench(target, task, MMLU_QUESTIONS));
      runs.later.push(await milbench(target, task, MMLU_QUESTIONS, usedHome));
      if (settings.lmEval)
        runs.peer.push(await lmEval(settings.lmEval, target, samples, { inFlight: 8, batch: 32 }));
    }
    const first = median(runs.first);
    const findings: Finding[] = [
      {
        what: "MilBench, empty data folder",
        measured: timeAndMemory(first),
        target: "under 400 MB",
        met: first.megabytes < 400,
      },
      { what: "MilBench, task already stored", measured: timeAndMemory(median(runs.later)) },
    ];
    if (!settings.lmEval) return findings;
    const peer = median(runs.peer);
    const ratio = first.seconds / peer.seconds;
    return [
      ...findings,
      { what: "lm-eval, tuned", measured: timeAndMemory(peer) },
      {
        what: "MilBench's time over lm-eval's",
        measured: ratio.toFixed(2),
        target: "a third",
        met: ratio <= 1 / 3,
      },
    ];
  });
