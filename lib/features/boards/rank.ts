import { averageDifference, pairedDifference, sampleOf } from "@/lib/core/stats/paired";
import { ranksWithTies } from "@/lib/core/stats/ranks";
import { readOutcomes } from "@/lib/features/evaluations";
import type { EndedRun } from "./read-runs";
import { remembered } from "./remember";

/** The rank of each model, given its run of each averaged task. */
export const rankModels = remembered(async (byModel: EndedRun[][]): Promise<number[]> => {
  if (byModel.length < 2) return byModel.map(() => 1);
  const outcomes = await readOutcomes(byModel.flat().map(({ id }) => id));
  const samples = byModel.map((runs) =>
    runs.map(({ id }) => {
      const found = outcomes.get(id);
      if (!found) throw new Error(`Run ${id} is completed but has no outcomes.`);
      return sampleOf(found.values, found.passages);
    }),
  );
  const ranks = ranksWithTies(samples, (first, second) =>
    averageDifference(first.map((sample, task) => pairedDifference(sample, second[task] ?? sample))),
  );
  return [...ranks.values()];
});
