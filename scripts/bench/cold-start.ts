import type { Benchmark } from "./benchmark";
import { type Launch, race, storeTask, twelveSubjects } from "./clients";
import { fromEachState, judged } from "./comparison";
import { scratchFolder } from "./measure";
import { inspect, lmEvalOnServer, promptfoo } from "./peers";
import { withInstantServer } from "./servers";

/** 120 questions on a server that answers at once, with nothing running beforehand, PostgreSQL included. */
export const coldStart: Benchmark = (settings) =>
  withInstantServer(async (target) => {
    const { lmEval, inspect: inspectProgram } = settings;
    const task = twelveSubjects(settings.data);
    const { home, prompts } = await storeTask(target, task, 120);
    const own = fromEachState(target, task, home);
    const fastest: Record<string, () => Launch> = {};
    if (settings.promptfoo) {
      const used = scratchFolder();
      fastest["promptfoo, defaults"] = () => promptfoo(settings, target, prompts, { home: used });
      fastest["promptfoo, tuned"] = () => promptfoo(settings, target, prompts, { home: used, inFlight: 16 });
      fastest["promptfoo, empty data folder"] = () => promptfoo(settings, target, prompts);
    }
    const slower: Record<string, () => Launch> = {};
    if (lmEval) slower["lm-eval, defaults"] = () => lmEvalOnServer(lmEval, target, prompts);
    if (inspectProgram) slower["Inspect, defaults"] = () => inspect(inspectProgram, target, prompts);

    const runs = {
      ...(await race({ ...own, ...fastest }, 120, settings.runs)),
      ...(await race(slower, 120, 1)),
    };
    return judged(runs, { time: 1 / 2 });
  });
