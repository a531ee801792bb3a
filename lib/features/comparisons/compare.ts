import { z } from "zod";
import { Refusal } from "@/lib/core/errors";
import { operation } from "@/lib/platform/operation";
import { findSide } from "./find-side";
import { headlineOf } from "./headline";
import { measure } from "./measure";
import { pairRuns } from "./pair-runs";
import { comparison, runReference } from "./schemas";

export const compare = operation("evaluations:run")
  .route({
    method: "GET",
    path: "/comparison",
    summary: "Compare a second run, evaluation or model with a first",
  })
  .input(z.object({ first: runReference, second: runReference }))
  .output(comparison)
  .handler(async ({ input, context: { actor } }) => {
    const [firsts, seconds] = [await findSide(actor, input.first), await findSide(actor, input.second)];
    const { pairs, notCompared } = pairRuns(firsts, seconds);
    if (pairs.length === 0) {
      const reasons = notCompared.slice(0, 10).map(({ task, reason }) => `${task}: ${reason}`);
      throw new Refusal("invalid", ["Nothing here is like for like.", ...reasons].join("\n"));
    }
    const [first, second] = [firsts[0].model.name, seconds[0].model.name];
    const names = first === second ? { first: "its first run", second } : { first, second };
    const compared = { first, second, ...(await measure(pairs)), notCompared };
    return {
      ...compared,
      headline: headlineOf({ ...compared, ...names }),
      regression: [...compared.results, ...compared.averages].some(({ change }) => change === "worse"),
    };
  });
