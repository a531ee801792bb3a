import { stageYaml } from "@/lib/core/recipes/axolotl-config";
import type { TrainingRecipe } from "@/lib/core/recipes/recipe";
import { stageWeights } from "@/lib/core/training/results-file";
import { openStageData } from "@/lib/features/recipes";

const dataPath = ({ fileName }: { fileName: string }) => `data/${fileName}`;

/** Paths are relative to the job's folder, so the same files serve as a bundle. */
export function stageConfigs(recipe: TrainingRecipe, base: string): Promise<string[]> {
  return Promise.all(
    recipe.stages.map(async (stage, index) => {
      const { train, validation } = await openStageData(stage);
      return stageYaml(recipe, index, {
        baseModel: index === 0 ? base : stageWeights(index),
        trainFile: dataPath(train),
        validationFile: validation && dataPath(validation),
        outputDir: `stage-${index + 1}/output`,
        preparedDir: `stage-${index + 1}/prepared`,
      });
    }),
  );
}

export const configFiles = (configs: string[]) =>
  configs.map((text, index) => ({ path: `stage-${index + 1}.yml`, text }));

/** Each data file once, by its path, however many stages read it. */
export async function dataFiles(recipe: TrainingRecipe) {
  const opened = await Promise.all(recipe.stages.map((stage) => openStageData(stage)));
  const files = opened.flatMap(({ train, validation }) => (validation ? [train, validation] : [train]));
  return new Map(files.map((file) => [dataPath(file), file]));
}
