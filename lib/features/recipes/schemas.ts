import { z } from "zod";
import { type Stage, stageData } from "@/lib/core/recipes/recipe";
import { type ExampleKind, KINDS } from "@/lib/core/training-data/example";

/** The kinds of data that each kind of stage can train on. */
export const DATA_KINDS: Record<Stage["kind"], ExampleKind[]> = {
  pretraining: ["text"],
  chat: ["chat", "preference"],
  alpaca: ["chat", "preference"],
  dpo: ["preference"],
};

export const dataChoice = z.object({
  data: stageData,
  name: z.string(),
  kind: z.enum(KINDS),
  /** In its training split. */
  rows: z.int(),
  validates: z.boolean(),
});
export type DataChoice = z.infer<typeof dataChoice>;

export const dataCheck = z.discriminatedUnion("state", [
  z.object({ state: z.literal("checking"), jobId: z.uuid() }),
  z.object({ state: z.literal("stopped"), message: z.string() }),
  z.object({
    state: z.literal("passed"),
    warnings: z.array(z.string()),
    /** Of its longest row, estimated from the characters. */
    longestTokens: z.int(),
  }),
]);

/** Its weights are on that cluster. */
export const trainedModel = z.object({ id: z.uuid(), name: z.string(), clusterId: z.uuid() });
export type TrainedModel = z.infer<typeof trainedModel>;
