import { z } from "zod";
import { invalidField } from "@/lib/core/errors";
import { wholeNumber } from "@/lib/core/input-rules";
import { counted } from "@/lib/core/text/numbers";
import { VLLM_COMMAND } from "./serve-commands";

// `#SBATCH` lines have their own quoting and expand `%`, so what goes there needs neither.
const PATH = /^(\/(?!\.\.?(\/|$))[\w.+@=-]+)+$/;
const HUB_NAME = /^(?!.*\.\.)[A-Za-z0-9][\w.-]*(\/[A-Za-z0-9][\w.-]*)?$/;
const OWN_DIRECTIVE =
  /(^|\s)(--(job-name|chdir|output|error|open-mode|time|nodes|ntasks|ntasks-per-node|array|signal|requeue|no-requeue|clusters|wait|wrap)(=|\s|$)|-[JDoetNnaMW])/;

const withoutLastSlash = (text: string) => text.replace(/(?<=.)\/+$/, "");
const trimmed = (longest: number) => z.string().trim().max(longest, `Use at most ${longest} characters.`);

const slurmName = trimmed(100)
  .regex(/^(\w[\w.,+-]*)?$/, "Use letters, digits and . , _ + - only.")
  .default("");

// Browsers send a text area's line ends as CRLF, which sbatch refuses.
const shellText = trimmed(20_000)
  .overwrite((text) => text.replace(/\r\n?/g, "\n"))
  .refine((text) => !text.includes("\0"), "Use plain text.");

export const isPath = (reference: string) => reference.startsWith("/");

export const weightsReference = trimmed(500)
  .overwrite(withoutLastSlash)
  .refine(
    (text) => PATH.test(text) || HUB_NAME.test(text),
    "Enter a folder's full path on the cluster, without spaces, or a Hugging Face name such as mistralai/Mistral-7B-v0.1.",
  );

/** What trainers may know of a cluster. */
export const clusterLimits = z.object({
  gpusPerNode: wholeNumber(0, 64).default(4).describe("0 for a cluster of processors alone"),
  maxNodes: wholeNumber(1, 1024).default(1),
  gpuMemoryGb: wholeNumber(1, 4096).nullable().default(null),
  modernGpus: z.boolean().default(true).describe("Ampere or later, which bf16 and flash attention need"),
  maxHours: wholeNumber(1, 2400).default(24),
  maxServingHours: wholeNumber(1, 2400).default(8),
  reachesHub: z.boolean().default(false).describe("Whether jobs may download from Hugging Face"),
});
export type ClusterLimits = z.infer<typeof clusterLimits>;

const GPU_SYNTAXES = ["gres", "gpus-per-node", "gpus"] as const;

export const directivesOf = (text: string) =>
  text.split("\n").flatMap((line) => line.replace(/^\s*#SBATCH\b/, "").trim() || []);

export const clusterSettings = clusterLimits.extend({
  workFolder: trimmed(300)
    .overwrite(withoutLastSlash)
    .regex(PATH, "Enter a full path without spaces or ~, such as /scratch/milbench."),
  account: slurmName,
  partition: slurmName,
  qos: slurmName,
  gpuSyntax: z.enum(GPU_SYNTAXES).default("gres"),
  gpuType: slurmName,
  cpusPerNode: wholeNumber(1, 4096).nullable().default(null),
  memoryGb: wholeNumber(1, 65_536).nullable().default(null),
  extraDirectives: shellText
    .refine(
      (text) => directivesOf(text).every((line) => line.startsWith("-")),
      "Give one option a line, such as --constraint=a100.",
    )
    .refine(
      (text) => !directivesOf(text).some((line) => OWN_DIRECTIVE.test(line)),
      "MilBench sets each job's name, folder, log, time, nodes, tasks and requeueing itself. Remove that option.",
    )
    .default(""),
  preamble: shellText.default(""),
  wrapper: shellText.default(""),
  serveCommand: shellText.min(1, "Enter the command that serves a model.").default(VLLM_COMMAND),
  pollSeconds: z.number("Enter a number of seconds.").min(0.1).max(600).default(30),
});
export type ClusterSettings = z.infer<typeof clusterSettings>;

export interface Resources {
  nodes: number;
  gpusPerNode: number;
  minutes: number;
}

/** Slurm accepts a request that is too long or too wide, and then leaves it pending for good. */
export function checkRequest(limits: ClusterLimits, { nodes, gpusPerNode, minutes }: Resources): void {
  const refuse = (field: string, limit: string) => {
    throw invalidField(field, `This cluster allows at most ${limit}.`);
  };
  if (nodes > limits.maxNodes) refuse("nodes", `${counted(limits.maxNodes, "node")} a job`);
  if (gpusPerNode > limits.gpusPerNode) refuse("gpusPerNode", `${counted(limits.gpusPerNode, "GPU")} a node`);
  if (minutes > limits.maxHours * 60) refuse("minutes", `${counted(limits.maxHours, "hour")} a job`);
}
