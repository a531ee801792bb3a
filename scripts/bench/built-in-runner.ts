import type { Benchmark } from "./benchmark";
import { milbench, SELDOM_MS, storeTask, threeSubjects, timed } from "./clients";
import { judged, STATES } from "./comparison";
import { lmEvalInProcess } from "./peers";
import { smallModelFolder, withInstantServer } from "./servers";

/** The 120 reference questions on a model that is on the disk, and for MilBench already converted. */
export const builtInRunner: Benchmark = async ({ data, lmEvalHf }) => {
  const folder = await smallModelFolder();
  const task = threeSubjects(data);
  const { home, prompts } = await withInstantServer((target) => storeTask(target, task, 120));
  await timed(milbench(folder, [...task, "--limit", "1"], home), 1);

  const runs = { [STATES.stored]: await timed(milbench(folder, task, home), 120, SELDOM_MS) };
  if (lmEvalHf) {
    runs["lm-eval hf, defaults"] = await timed(lmEvalInProcess(lmEvalHf, folder, prompts), 120, SELDOM_MS);
    runs["lm-eval hf, batches of 8"] = await timed(
      lmEvalInProcess(lmEvalHf, folder, prompts, 8),
      120,
      SELDOM_MS,
    );
  }
  return judged(runs, { time: 1 / 4 });
};
