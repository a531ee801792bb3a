import { byField, checkRecipe, type RecipeCheck } from "@/lib/core/recipes/check-recipe";
import { trainingRecipe } from "@/lib/core/recipes/recipe";
import type { DataChoice } from "@/lib/features/recipes/schemas";
import { type Draft, keyOf, requestOf } from "./draft";

export interface Review {
  /** By the names of the form's fields. */
  errors: Record<string, string>;
  warnings: Record<string, string>;
  stages: RecipeCheck["stages"];
  /** Whether there is a job to preview. */
  complete: boolean;
}

const SOME_DATA = { type: "set", id: "not chosen" } as const;

/** Checks the form as it is typed. What has not been chosen yet is no error until the form is sent. */
export function reviewDraft(draft: Draft, choices: DataChoice[]): Review {
  const { recipe } = requestOf(draft);
  const { type, name, path, modelId } = draft.base;
  const hasBase = Boolean({ hub: name, path, trained: modelId }[type]);
  const { data, error } = trainingRecipe.safeParse({
    ...recipe,
    base: hasBase ? recipe.base : { type: "path", path: "/not-chosen", billions: recipe.base.billions },
    stages: recipe.stages.map((stage) => ({ ...stage, data: stage.data ?? SOME_DATA })),
  });
  if (!data) {
    const errors = Object.fromEntries(
      error.issues.map(({ path, message }) => [`recipe.${path.join(".")}`, message]),
    );
    return { errors, warnings: {}, stages: [], complete: false };
  }
  const chosen = draft.stages.map((stage) =>
    choices.find((choice) => keyOf(choice.data) === keyOf(stage.data)),
  );
  const { refusals, warnings, stages } = checkRecipe(
    data,
    chosen.map((choice) => choice?.validates),
  );
  return {
    errors: byField(refusals, "recipe."),
    warnings: byField(warnings, "recipe."),
    stages,
    complete: hasBase && refusals.length === 0 && draft.stages.every((stage) => stage.data),
  };
}
