import { z } from "zod";
import { serverProfile } from "@/lib/core/inference/profile";
import { oneLine } from "@/lib/core/input-rules";

export const MAX_REPLICAS = 32;

function line(what: string, longest: number) {
  return oneLine(longest, `Enter ${what}.`);
}

export const modelName = line("a name", 300);
export const servedName = line("the name that the server knows the model by", 250);
export const localReference = line("a Hugging Face name, such as HuggingFaceTB/SmolLM2-135M-Instruct", 1000);
export const serverUrl = line("the server's URL, such as http://gpu-1:8000", 2000);
export const requestNote = line("a note", 500);
/** Empty stands for no key. */
export const apiKey = z
  .string()
  .trim()
  .max(8192, "Use at most 8,192 characters.")
  .regex(/^[!-~]*$/, "A key has no spaces, line breaks or accented letters. Paste the key alone.");

export const MODEL_KINDS = ["base", "fine-tuned"] as const;
export const byId = z.object({ id: z.uuid() });

export const modelDetails = z.object({
  name: modelName,
  kind: z.enum(MODEL_KINDS),
  parentId: z.uuid().nullable(),
  ownerId: z.uuid().nullable(),
  billions: z
    .number("Enter a number, such as 7.2.")
    .positive("Enter a number above 0.")
    .max(100_000, "Enter the size in billions, such as 7.2.")
    .nullable()
    .describe("Its size, in billions of parameters"),
  licence: line("a licence", 100).nullable(),
});
export type ModelDetails = z.infer<typeof modelDetails>;

export const replicaChoice = z.object({ serverId: z.uuid(), servedName });

const named = z.object({ id: z.uuid(), name: z.string() });

export const modelSummary = named.extend({
  kind: z.enum(MODEL_KINDS),
  hosting: z.enum(["server", "built-in"]),
  billions: z.number().nullable(),
  licence: z.string().nullable(),
  parent: named.nullable(),
  owner: named.nullable(),
  /** As of the last probe. "displaced": other weights are served in its place. */
  status: z.enum(["ready", "unprobed", "degraded", "unreachable", "displaced", "not-served", "archived"]),
  /** The cluster on which MilBench serves it, or last did. */
  cluster: z.string().nullable(),
  /** Whether every replica may be sent close-hold questions. */
  cleared: z.boolean(),
  /** Whether the caller may evaluate it. */
  evaluable: z.boolean(),
  /** Its `identity` may hold a path, and is empty for those who may not see servers. */
  profile: serverProfile.nullable(),
  probedAt: z.iso.datetime().nullable(),
  /** The caller's job that is downloading or loading it, or that failed to. */
  job: z.object({ id: z.uuid(), problem: z.string().nullable() }).nullable(),
  /** These three say where a model is, and are empty for those who may not see servers. */
  reference: z.string().nullable(),
  urls: z.array(z.string()),
  replicas: z.array(
    z.object({
      serverId: z.uuid(),
      url: z.string(),
      servedName: z.string(),
      cleared: z.boolean(),
      problem: z.string().nullable(),
    }),
  ),
});
export type ModelSummary = z.infer<typeof modelSummary>;

export const serverSummary = z.object({
  id: z.uuid(),
  url: z.string(),
  hasKey: z.boolean(),
  approved: z.boolean(),
  clearance: z.object({ by: z.string().nullable(), at: z.iso.datetime() }).nullable(),
  /** What waits for an administrator. */
  request: z
    .object({
      kind: z.enum(["approval", "clearance"]),
      by: z.string().nullable(),
      note: z.string().nullable(),
      at: z.iso.datetime(),
    })
    .nullable(),
  models: z.array(named.extend({ servedName: z.string() })),
});
export type ServerSummary = z.infer<typeof serverSummary>;

export interface UnclearedServer {
  serverId: string;
  url: string;
}
