import { z } from "zod";
import { weightsReference } from "@/lib/core/slurm/settings";
import { slurmStatus } from "@/lib/core/slurm/states";
import { modelName } from "@/lib/features/models/schemas";

export const byId = z.object({ id: z.uuid() });

const SERVING_STATUSES = ["starting", "ready", "stopping", "ended", "failed"] as const;
export const isOver = (status: (typeof SERVING_STATUSES)[number]) =>
  status === "ended" || status === "failed";

const whole = (least: number, message: string) => z.number(message).int(message).min(least, message);

export const servingRequest = z.object({
  clusterId: z.uuid("Choose a cluster."),
  weights: weightsReference,
  name: modelName.optional().describe("For a new model. By default, the end of its path or Hub name"),
  parentId: z.uuid().nullish().describe("The model that it was fine-tuned from, if it is new"),
  gpus: whole(0, "Enter a number of GPUs.").optional().describe("By default one, if the cluster has any"),
  minutes: whole(1, "Enter a whole number of minutes.").default(60),
});

const named = z.object({ id: z.uuid(), name: z.string() });

export const servingSummary = named.extend({
  cluster: named,
  owner: z.string().nullable(),
  /** Known from the moment that it is ready. */
  model: named.nullable(),
  weights: z.string(),
  checksum: z.string().nullable(),
  gpus: z.number(),
  minutes: z.number(),
  status: z.enum(SERVING_STATUSES),
  message: z.string().nullable(),
  slurmId: z.string().nullable(),
  /** Its `node` is for administrators. */
  slurm: slurmStatus.nullable(),
  createdAt: z.iso.datetime(),
  finishedAt: z.iso.datetime().nullable(),
});
export type ServingSummary = z.infer<typeof servingSummary>;

export const knownWeights = named.extend({ clusterId: z.uuid(), weights: z.string() });
export type KnownWeights = z.infer<typeof knownWeights>;

/** By `until`, those that are running come first. */
export const SERVING_SORTS = ["-until", "model", "cluster", "status"];
