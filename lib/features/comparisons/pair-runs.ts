import { describeRetrieval } from "@/lib/core/harness/retrieval";
import type { FoundRun } from "@/lib/features/evaluations";
import type { LeftOut } from "./schemas";

export interface RunPair {
  first: FoundRun;
  second: FoundRun;
}

const taskOf = ({ task }: FoundRun) => task.definition.name;

/** All that must be equal for two runs to have been asked the same questions in the same way. */
const SET_UP: Record<string, (found: FoundRun) => string | number> = {
  task: taskOf,
  "task version": ({ task }) => task.number,
  "number of examples": ({ promptSet }) => promptSet.shots,
  "option rotation": ({ promptSet }) => (promptSet.rotated ? "on" : "off"),
  retrieval: ({ promptSet: { retrieval } }) =>
    retrieval ? `${describeRetrieval(retrieval)}, contents ${retrieval.stamp}` : "closed book",
  method: ({ run }) => run.method,
  "chat mode": ({ run }) => (run.chat ? "on" : "off"),
  judge: ({ judge }) => judge ?? "none",
  "number of questions": ({ run, promptSet }) => run.sampleSize ?? promptSet.size,
};

function differences({ first, second }: RunPair): string[] {
  return Object.entries(SET_UP)
    .filter(([, of]) => of(first) !== of(second))
    .map(([name, of]) => `${name} (${of(first)} against ${of(second)})`);
}

/** Why two runs cannot be compared; null if they can. */
export function obstacleTo(pair: RunPair): string | null {
  const unlike = differences(pair);
  if (unlike.length > 0)
    return `The runs differ in ${new Intl.ListFormat("en").format(unlike)}. Run both models in the same way.`;
  const open = [pair.first, pair.second].find(({ run }) => run.status !== "completed");
  if (open)
    return `Run ${open.run.id}, of ${open.model.name}, is ${open.run.status}. Finish it: resume it, or retry its errors.`;
  const scores = [pair.first, pair.second].map(({ run }) => run.summary?.metrics[0]);
  return scores.some((score) => score?.stderr === null) ? "One question is too few to compare." : null;
}

/** For each task, the like pair that is closed book, then on the newest version, then with the most questions. Runs arrive newest first. */
export function pairRuns(firsts: FoundRun[], seconds: FoundRun[]) {
  const pairs: RunPair[] = [];
  const notCompared: LeftOut[] = [];
  for (const task of [...new Set([...firsts, ...seconds].map(taskOf))].sort()) {
    const ofTask = (found: FoundRun[]) => found.filter((one) => taskOf(one) === task);
    const candidates = ofTask(seconds).flatMap((second) =>
      ofTask(firsts).map((first) => ({ first, second })),
    );
    const [chosen] = candidates
      .filter((pair) => !obstacleTo(pair))
      .sort(
        ({ second: a }, { second: b }) =>
          Number(!!a.promptSet.retrieval) - Number(!!b.promptSet.retrieval) ||
          b.task.number - a.task.number ||
          b.run.total - a.run.total,
      );
    const inFirst = ofTask(firsts).length > 0;
    const lacking = `Only the ${inFirst ? "first" : "second"} has a run of it.`;
    if (chosen) pairs.push(chosen);
    else notCompared.push({ task, inFirst, reason: (candidates[0] && obstacleTo(candidates[0])) ?? lacking });
  }
  return { pairs, notCompared };
}
