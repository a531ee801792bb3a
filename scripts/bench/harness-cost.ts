// All of MMLU against a server that answers at once: what is left is the evaluator's own cost.
import path from "node:path";
import type { Benchmark, BenchSettings } from "./benchmark";
import { type Launch, milbench, race, SELDOM_MS, storeTask, timed } from "./clients";
import { fromEachState, judged, STATES } from "./comparison";
import type { Measured } from "./measure";
import { inspect, lmEvalOnServer, promptfoo } from "./peers";
import { smallModelFolder, withInstantServer } from "./servers";

export const MMLU_QUESTIONS = 14_042;
const ONE_TOKEN_TARGET = { time: 1 / 5, memory: 1 / 2 };

const wholeMmlu = ({ data }: BenchSettings) => ["--task", "mmlu", "--data", path.join(data, "mmlu")];

async function onceEach(peers: Record<string, (() => Launch) | "" | undefined>) {
  const runs: Record<string, Measured> = {};
  for (const [name, launch] of Object.entries(peers)) {
    if (launch) runs[name] = await timed(launch(), MMLU_QUESTIONS, SELDOM_MS);
  }
  return runs;
}

export const harnessCost: Benchmark = (settings) =>
  withInstantServer(async (target) => {
    const { lmEval } = settings;
    const task = wholeMmlu(settings);
    const { home, prompts } = await storeTask(target, task, MMLU_QUESTIONS);
    const clients = fromEachState(target, task, home);
    if (lmEval)
      clients["lm-eval, tuned"] = () => lmEvalOnServer(lmEval, target, prompts, { inFlight: 8, batch: 32 });
    const runs = await race(clients, MMLU_QUESTIONS, settings.runs);
    const defaults = await onceEach({
      "lm-eval, defaults": lmEval && (() => lmEvalOnServer(lmEval, target, prompts)),
    });
    return judged({ ...runs, ...defaults }, ONE_TOKEN_TARGET);
  });

export const likelihoodCost: Benchmark = (settings) =>
  withInstantServer(async (target) => {
    const { lmEvalHf } = settings;
    const { home, prompts } = await storeTask(target, wholeMmlu(settings), MMLU_QUESTIONS);
    const task = [...wholeMmlu(settings), "--method", "loglikelihood"];
    const runs = await race(fromEachState(target, task, home), MMLU_QUESTIONS, 1);
    const tokenizer = lmEvalHf && (await smallModelFolder());
    const peer = await onceEach({
      "lm-eval, tuned":
        lmEvalHf && (() => lmEvalOnServer(lmEvalHf, target, prompts, { inFlight: 64, tokenizer })),
    });
    return judged({ ...runs, ...peer }, { time: 1 / 20 });
  });

/** The peers that take minutes over the same work. */
export const slowPeers: Benchmark = (settings) =>
  withInstantServer(async (target) => {
    const { inspect: program, promptfoo: hasPromptfoo, lmEvalHf } = settings;
    const { home, prompts } = await storeTask(target, wholeMmlu(settings), MMLU_QUESTIONS);
    const stored = { [STATES.stored]: () => milbench(target, wholeMmlu(settings), home) };
    const runs = await race(stored, MMLU_QUESTIONS, 1);
    const tokenizer = lmEvalHf && (await smallModelFolder());
    const peers = await onceEach({
      "promptfoo, tuned": hasPromptfoo && (() => promptfoo(settings, target, prompts, { inFlight: 64 })),
      "promptfoo, defaults": hasPromptfoo && (() => promptfoo(settings, target, prompts)),
      "Inspect, tuned": program && (() => inspect(program, target, prompts, 64)),
      "Inspect, defaults": program && (() => inspect(program, target, prompts)),
      "lm-eval by log-likelihood, defaults":
        lmEvalHf && (() => lmEvalOnServer(lmEvalHf, target, prompts, { tokenizer })),
    });
    return judged({ ...runs, ...peers }, ONE_TOKEN_TARGET);
  });
