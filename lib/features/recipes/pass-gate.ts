import { Refusal } from "@/lib/core/errors";
import type { TrainingRecipe } from "@/lib/core/recipes/recipe";
import type { TrainingData } from "@/lib/features/lineage";
import { findTrainingData } from "@/lib/features/training-sets";
import type { Working } from "@/lib/platform/jobs/job-kind";
import { refusalOf } from "./accept-recipe";
import { type Starter, startCheck } from "./check-data";
import { currentCheck, describeStop, type GateCheck, runCheck } from "./gate-check";

/** Refuses data in which `check` finds evaluation questions, and gives the data that it knows nothing of. */
async function screen(
  { stages }: TrainingRecipe,
  check: (data: TrainingData) => Promise<GateCheck | undefined>,
) {
  const unchecked: TrainingData[] = [];
  for (const [index, stage] of stages.entries()) {
    const data = await findTrainingData(stage.data);
    const found = await check(data);
    if (!found) unchecked.push(data);
    else if (found.stopped > 0)
      throw refusalOf([{ field: `stages.${index}.data`, message: describeStop(data, found) }], "conflict");
  }
  return unchecked;
}

/** For a job, just before the data leaves: it checks whatever has not been checked against today's tasks. */
export async function passGate(recipe: TrainingRecipe, context: Working): Promise<void> {
  await screen(recipe, (data) => runCheck(data, context));
}

/** For a request: it reads only what earlier checks stored. */
export async function gateState(recipe: TrainingRecipe): Promise<"passed" | "unchecked"> {
  return (await screen(recipe, currentCheck)).length > 0 ? "unchecked" : "passed";
}

/** For a request that hands the data out. Unchecked data is refused, and its check begins. */
export async function requirePassedGate(starter: Starter, recipe: TrainingRecipe): Promise<void> {
  const unchecked = await screen(recipe, currentCheck);
  if (unchecked.length === 0) return;
  for (const data of unchecked) await startCheck(starter, data);
  throw new Refusal("conflict", "The data is being checked against today's tasks. Try again in a moment.");
}
