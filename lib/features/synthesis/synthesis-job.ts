import { eq } from "drizzle-orm";
import { db } from "@/db/client";
import { syntheses } from "@/db/schema/synthesis";
import type { JobKind } from "@/lib/platform/jobs/job-kind";
import { advanceSynthesis } from "./advance-synthesis";
import { freezeAuthors, type Team, withAuthors } from "./authors";
import { readSynthesis } from "./find-synthesis";
import { readOrder } from "./pending-work";
import { PAIRS_BATCH, targetOf } from "./store-pairs";

const noModel = () => Promise.reject(new Error("A category that needs a model was given none."));

/** For completion alone. */
const NOBODY: Team = { generator: noModel, judge: noModel, capacity: () => 1, isOver: () => false };

export const synthesisJob: JobKind = {
  async plan(context) {
    const found = await readSynthesis(context.job.id);
    const { generator, judge, resource } = await freezeAuthors(found, context);
    await db().update(syntheses).set({ generator, judge }).where(eq(syntheses.id, found.id));
    const possible = (await readOrder(found.id)).length * found.recipe.categories.length;
    const total = Math.min(possible, targetOf(found) ?? possible);
    return {
      batches: [{ key: PAIRS_BATCH, resource }],
      stage: { stage: "Writing pairs", unit: "pairs", total },
    };
  },

  async step(_, context) {
    const found = await readSynthesis(context.job.id);
    const { generator, judge, recipe, usage } = found;
    const work = (team: Team) => advanceSynthesis(found, team, context);
    if (!generator || !judge) return work(NOBODY);
    const remaining = (context.job.total ?? 0) - context.job.done;
    return withAuthors({ generator, judge, maxTokens: recipe.maxTokens, usage, remaining }, context, work);
  },
};
