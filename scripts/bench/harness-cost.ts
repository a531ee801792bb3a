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

    const runs: Record<"fresh" | "unseen" | "stored" | "peer", Measured[]> = {
      fresh: [],
      unseen: [],
      stored: [],
      peer: [],
    };
    for (let round = 0; round < settings.runs; round++) {
      runs.fresh.push(await milbench(target, task, MMLU_QUESTIONS));
      const installed = scratchFolder();
      await milbench(target, ["--task", "doctrine-sample", "--limit", "1"], 1, installed);
      runs.unseen.push(await milbench(target, task, MMLU_QUESTIONS, installed));
      runs.stored.push(await milbench(target, task, MMLU_QUESTIONS, usedHome));
      if (settings.lmEval)
        runs.peer.push(await lmEval(settings.lmEval, target, samples, { inFlight: 8, batch: 32 }));
    }
    const peer = settings.lmEval ? median(runs.peer) : undefined;
    function finding(what: string, measured: Measured[]): Finding {
      const own = median(measured);
      const ratio = peer && own.seconds / peer.seconds;
      return {
        what,
        measured: `${timeAndMemory(own)}${ratio ? `, ${ratio.toFixed(2)} of lm-eval's time` : ""}`,
        target: ratio ? "a third, and 400 MB" : "400 MB",
        met: own.megabytes < 400 && (ratio ?? 0) <= 1 / 3,
      };
    }
    return [
      finding("MilBench, task already stored", runs.stored),
      finding("MilBench, importing the task first", runs.unseen),
      finding("MilBench, creating its database too", runs.fresh),
      ...(peer ? [{ what: "lm-eval, tuned", measured: timeAndMemory(peer) }] : []),
    ];
  });
