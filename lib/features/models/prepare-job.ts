import type { JobKind } from "@/lib/platform/jobs/job-kind";
import { probeAgain } from "./refresh-profile";
import { readModel } from "./registry";
import { byId } from "./schemas";

/** Downloads, converts and probes a built-in model. */
export const prepareModelJob: JobKind = {
  plan: async () => ({ batches: [{ key: "prepare" }], stage: { stage: "Preparing the model" } }),
  async step(_, context) {
    await probeAgain(await readModel(byId.parse(context.job.input).id), context);
    return "finished";
  },
};
