import { z } from "zod";

export const slurmStatus = z.object({
  /** "ended" says nothing of success. "unknown": Slurm answered, and has no record of the job. */
  phase: z.enum(["pending", "running", "ended", "unknown", "unreachable"]),
  /** Slurm's own word, as last seen. */
  state: z.string().nullable(),
  reason: z.string().nullable(),
  node: z.string().nullable(),
  exitCode: z.number().nullable(),
  signal: z.number().nullable(),
  restarts: z.number(),
  startedAt: z.iso.datetime().nullable(),
  /** When it ended or, while it runs, when its time is up. */
  endsAt: z.iso.datetime().nullable(),
});
export type SlurmStatus = z.infer<typeof slurmStatus>;

export const UNSEEN: SlurmStatus = {
  phase: "unknown",
  state: null,
  reason: null,
  node: null,
  exitCode: null,
  signal: null,
  restarts: 0,
  startedAt: null,
  endsAt: null,
};

const ENDINGS: Record<string, string> = {
  COMPLETED: "The job's script ended without an error.",
  FAILED: "The job's script failed.",
  CANCELLED: "The job was cancelled.",
  TIMEOUT: "The job reached its time limit.",
  OUT_OF_MEMORY: "The job ran out of memory.",
  NODE_FAIL: "The job's node failed.",
  BOOT_FAIL: "The job's node did not start.",
  DEADLINE: "The job missed its deadline.",
  PREEMPTED: "A job of higher priority took its place.",
};

const WAITS: [reason: RegExp, explanation: string][] = [
  [/^(None|Priority)$/, "It waits for its turn in the queue."],
  [/^Resources$/, "It waits for free nodes."],
  [/^BeginTime$/, "It was put back in the queue, and starts again shortly."],
  [/^JobHeld|held/, "It is held, and starts only when someone releases it."],
  [/^(QOS|Assoc)/, "It waits because the account has reached one of its limits."],
  [
    /^ReqNodeNotAvail|^Partition(Down|Inactive|NodeLimit)|DOWN/,
    "It waits for nodes that are down or reserved.",
  ],
];

/** Slurm adds states and flags with each release, so a word that is not known means "not finished". */
export function phaseOf(state: string): SlurmStatus["phase"] {
  if (Object.hasOwn(ENDINGS, state)) return "ended";
  return /^(PENDING|CONFIGURING|REQUEUE|RESV_DEL_HOLD|SPECIAL_EXIT)/.test(state) ? "pending" : "running";
}

export const isGone = ({ phase }: SlurmStatus) => phase === "ended" || phase === "unknown";

/** The controller may put such a job back in the queue after it has shown this ending. */
export const mayReturn = ({ state }: SlurmStatus) => state === "PREEMPTED" || state === "NODE_FAIL";

/** For trainers: a node's name is where a model may be served. A reason such as ReqNodeNotAvail lists some. */
export const withoutNodes = (status: SlurmStatus): SlurmStatus => ({
  ...status,
  node: null,
  reason: status.reason?.replace(/, ?UnavailableNodes.*/, "") ?? null,
});

export function describeStatus({ phase, state, reason }: SlurmStatus): string {
  if (phase === "unreachable") return reason ?? "The cluster cannot be reached.";
  if (phase === "unknown") return "Slurm has no record of the job, so how it ended is unknown.";
  if (phase === "ended") return ENDINGS[state ?? ""] ?? "The job has ended.";
  if (phase === "running") return state === "RUNNING" ? "The job is running." : `Slurm reports ${state}.`;
  return WAITS.find(([pattern]) => pattern.test(reason ?? "None"))?.[1] ?? `It waits: ${reason}.`;
}
