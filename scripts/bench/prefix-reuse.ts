// Each client gets a fresh llama.cpp at its defaults, with four slots. MilBench's task is already stored.
import { prepareModel } from "@/lib/adapters/runner";
import type { Benchmark, BenchSettings } from "./benchmark";
import {
  type FinishedPrompt,
  type Launch,
  milbench,
  storeTask,
  type Target,
  threeSubjects,
  timed,
  twelveSubjects,
} from "./clients";
import { against, listed, STATES } from "./comparison";
import { bareClient, inspect, lmEvalOnServer, promptfoo } from "./peers";
import { SMALL_MODEL, withInstantServer, withLlamaServer } from "./servers";

const NEAR_BARE = { time: 1.05 };

async function onLlama({ llamaServer }: BenchSettings, client: (target: Target) => Launch) {
  const { file } = await prepareModel(SMALL_MODEL, { float32: true });
  return withLlamaServer(llamaServer, file, (target) => timed(client(target), 120));
}

type Grouping = (prompts: FinishedPrompt[]) => string[][];

const singly: Grouping = (prompts) => prompts.map(({ prompt }) => [prompt]);
const bySubject: Grouping = (prompts) =>
  [...new Set(prompts.map(({ subject }) => subject))].map((name) =>
    prompts.filter(({ subject }) => subject === name).map(({ prompt }) => prompt),
  );

async function besideBareClient(settings: BenchSettings, task: string[], grouping: Grouping) {
  const { home, prompts } = await withInstantServer((target) => storeTask(target, task, 120));
  const own = await onLlama(settings, (target) => milbench(target, task, home));
  const bare = await onLlama(settings, (target) => bareClient(target, grouping(prompts)));
  return { prompts, own, bare };
}

/** Ten questions from each of twelve subjects: how often are the examples computed? */
export const prefixReuse: Benchmark = async (settings) => {
  const { prompts, own, bare } = await besideBareClient(settings, twelveSubjects(settings.data), bySubject);
  const { lmEval, inspect: program } = settings;
  const defaults: Record<string, typeof own> = {};
  const tuned: Record<string, typeof own> = {};
  if (lmEval) {
    defaults["lm-eval, defaults"] = await onLlama(settings, (on) => lmEvalOnServer(lmEval, on, prompts));
    tuned["lm-eval, 4 in flight"] = await onLlama(settings, (on) =>
      lmEvalOnServer(lmEval, on, prompts, { inFlight: 4 }),
    );
  }
  if (program) {
    defaults["Inspect, defaults"] = await onLlama(settings, (on) => inspect(program, on, prompts));
    tuned["Inspect, 4 in flight"] = await onLlama(settings, (on) => inspect(program, on, prompts, 4));
  }
  if (settings.promptfoo) {
    defaults["promptfoo, defaults (4 in flight)"] = await onLlama(settings, (on) =>
      promptfoo(settings, on, prompts),
    );
  }
  const lanes = { "bare client, a lane to a subject": bare };
  return [
    against(STATES.stored, own, lanes, NEAR_BARE),
    ...(Object.keys(defaults).length > 0 ? [against("The same run", own, defaults, { time: 1 / 2 })] : []),
    ...listed({ ...lanes, ...defaults, ...tuned }),
  ];
};

/** Where there is little to gain from lanes, they must cost nothing. */
export const littleReuse: Benchmark = async (settings) => {
  const cases = {
    "three subjects": threeSubjects(settings.data),
    "no examples": [...twelveSubjects(settings.data), "--shots", "0"],
  };
  const findings = [];
  for (const [name, task] of Object.entries(cases)) {
    const { own, bare } = await besideBareClient(settings, task, singly);
    const plain = { [`bare client, 4 in flight, ${name}`]: bare };
    findings.push(against(`${STATES.stored}, ${name}`, own, plain, NEAR_BARE), ...listed(plain));
  }
  return findings;
};
