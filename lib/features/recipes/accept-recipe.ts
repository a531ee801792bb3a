import { Refusal } from "@/lib/core/errors";
import { byField, checkRecipe, type Finding } from "@/lib/core/recipes/check-recipe";
import { STAGE_LABELS, type Stage, type TrainingRecipe } from "@/lib/core/recipes/recipe";
import { findTrainingData } from "@/lib/features/training-sets";
import { KIND_LABELS } from "@/lib/features/training-sets/schemas";
import { choiceOf } from "./list-data";
import { DATA_KINDS, type DataChoice } from "./schemas";

/** Requests hold their recipe under the key `recipe`. */
export function refusalOf(findings: Finding[], code: Refusal["code"] = "invalid"): Refusal {
  const fields = byField(findings, "recipe.");
  const details = { field: Object.keys(fields)[0], fields };
  return new Refusal(code, findings.map(({ message }) => message).join("\n"), { details });
}

async function dataFor({ kind, data }: Stage): Promise<DataChoice> {
  const choice = choiceOf(await findTrainingData(data));
  if (DATA_KINDS[kind].includes(choice.kind)) return choice;
  const [holds, needs] = [choice.kind, ...DATA_KINDS[kind]].map((of) => KIND_LABELS[of].toLowerCase());
  throw new Refusal(
    "invalid",
    `${STAGE_LABELS[kind]} trains on ${needs}, and "${choice.name}" holds ${holds}.`,
  );
}

/** Refuses a recipe that cannot train as asked, and gives it back with its data named by id. It reads no rows. */
export async function acceptRecipe(asked: TrainingRecipe): Promise<TrainingRecipe> {
  const unfit: Finding[] = [];
  const chosen: (DataChoice | undefined)[] = [];
  for (const [index, stage] of asked.stages.entries()) {
    chosen[index] = await dataFor(stage).catch((error) => {
      if (!(error instanceof Refusal)) throw error;
      unfit.push({ field: `stages.${index}.data`, message: error.message });
      return undefined;
    });
  }
  const { refusals } = checkRecipe(
    asked,
    chosen.map((choice) => choice?.validates),
  );
  if (unfit.length + refusals.length > 0) throw refusalOf([...unfit, ...refusals]);
  const stages = asked.stages.map((stage, index) => ({ ...stage, data: chosen[index]?.data ?? stage.data }));
  return { ...asked, stages };
}
