import { z } from "zod";
import { Refusal } from "@/lib/core/errors";
import { operation } from "@/lib/platform/operation";
import { adoptBuiltIn } from "./adopt-built-in";
import { adoptServed } from "./adopt-served";
import { apiKey, localReference, modelSummary, servedName, serverUrl } from "./schemas";
import { summarizeModel } from "./summarize-models";

export const adopt = operation("servers:manage")
  .route({
    method: "POST",
    path: "/models/adopt",
    summary: "Find or add a model, by URL and served name or for the built-in runner",
  })
  // Not a union, whose failures name no field.
  .input(z.object({ url: serverUrl, model: servedName, apiKey, local: localReference }).partial())
  .output(modelSummary)
  .handler(async ({ input: { url, model, apiKey, local }, context: { actor }, signal }) => {
    if (local && !url && !model)
      return summarizeModel(actor, (await adoptBuiltIn(actor, { local }, { signal })).id);
    if (local || !url || !model) throw new Refusal("invalid", "Give either `url` and `model`, or `local`.");
    return summarizeModel(actor, (await adoptServed(actor, { url, model, apiKey }, signal)).id);
  });
