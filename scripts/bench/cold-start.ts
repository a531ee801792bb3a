import { scratchFolder } from "@/e2e/support/scratch";
import type { Benchmark } from "./benchmark";
import { type Clients, race, storeTask, twelveSubjects } from "./clients";
import { fromEachState, judged, STATES } from "./comparison";
import { inspect, lmEvalOnServer, promptfoo } from "./peers";
import { withInstantServer } from "./servers";

const HALF = { time: 1 / 2 };
const PEER_EMPTY = "promptfoo, empty data folder";

/** 120 questions on a server that answers at once, with nothing running beforehand, PostgreSQL included. */
export const coldStart: Benchmark = (settings) =>
  withInstantServer(async (target) => {
    const { lmEval, inspect: inspectProgram } = settings;
    const task = twelveSubjects(settings.data);
    const { home, prompts } = await storeTask(target, task, 120);
    const own = fromEachState(target, task, home);
    const fastest: Clients = {};
    if (settings.promptfoo) {
      const used = scratchFolder();
      fastest["promptfoo, defaults"] = () => promptfoo(settings, target, prompts, { home: used });
      fastest["promptfoo, tuned"] = () => promptfoo(settings, target, prompts, { home: used, inFlight: 16 });
      fastest[PEER_EMPTY] = () => promptfoo(settings, target, prompts);
    }
    const slower: Clients = {};
    if (lmEval) slower["lm-eval, defaults"] = () => lmEvalOnServer(lmEval, target, prompts);
    if (inspectProgram) slower["Inspect, defaults"] = () => inspect(inspectProgram, target, prompts);

    const raced = await race({ ...own, ...fastest }, 120, settings.runs);
    const { [STATES.empty]: ownEmpty, [PEER_EMPTY]: peerEmpty, ...installed } = raced;
    // A run that must first create its database is held against a peer that must too.
    const creating = {
      ...(ownEmpty && { [STATES.empty]: ownEmpty }),
      ...(peerEmpty && { [PEER_EMPTY]: peerEmpty }),
    };
    return [...judged({ ...installed, ...(await race(slower, 120, 1)) }, HALF), ...judged(creating, HALF)];
  });
