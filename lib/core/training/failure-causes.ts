import { RECIPE_FAULTS } from "@/lib/core/recipes/log-faults";
import type { Failure } from "./job-state";
import { showsNanLoss } from "./read-log";

const RUN_START = /^MilBench: Slurm job \d+ starts/;
const LAST_LINES = 12;

const CHANGE_AND_START = "Start again with changes.";
const RESUME = "Resume it to go on from the last complete checkpoint.";
const ASK_ADMINISTRATOR = "Ask an administrator to test the cluster's connection and set-up, then resume.";

interface Cause {
  cause: string;
  advice: string;
  /** A line of the log that shows it, and Slurm's states that do. */
  line?: RegExp;
  states?: string[];
}

/** The first that fits counts, so a cause stands above what it sets off. */
const CAUSES: Cause[] = [
  {
    cause: "The GPU ran out of memory.",
    advice: "Lower the batch per GPU or the sequence length, or use QLoRA, sharding or more GPUs.",
    line: /(CUDA|HIP) out of memory|OutOfMemoryError|CUBLAS_STATUS_ALLOC_FAILED|CUDA error: out of memory/,
  },
  {
    cause: "The node ran out of memory.",
    advice: "Ask for more node memory, or for fewer processors, each of which holds a copy of the data.",
    line: /oom[-_]kill|Out Of Memory|DefaultCPUAllocator: (can't allocate|not enough) memory|^MemoryError/,
    states: ["OUT_OF_MEMORY"],
  },
  {
    cause: "Axolotl refused the configuration.",
    advice: CHANGE_AND_START,
    line: /ValidationError: \d+ validation error|Value error, |Field required/,
  },
  {
    cause: "The cluster's disk is full.",
    advice: "Free some space in the work folder, then resume.",
    line: /No space left on device|Disk quota exceeded/,
  },
  {
    cause: "The base model could not be loaded.",
    advice: "Check its path or name. A Hub model must be cached on the cluster, or open to its account.",
    line: /GatedRepoError|RepositoryNotFoundError|LocalEntryNotFoundError|HFValidationError|is not a local folder/,
  },
  {
    cause: "Axolotl, or a library that it needs, is not installed where the job ran.",
    advice: ASK_ADMINISTRATOR,
    line: /axolotl\W*: (command not found|No such file)|^(ModuleNotFound|Import)Error/,
  },
  {
    cause: "The job found no GPU that it can use.",
    advice: "Check the GPUs and their generation in the recipe against the cluster's.",
    line: /Found no NVIDIA driver|No CUDA GPUs are available|only supports Ampere|no kernel image/,
  },
  {
    cause: "The bundle was damaged or changed on its way to the cluster.",
    advice: "Unpack it again, and submit it from inside its folder.",
    line: /^sha256sum: /,
  },
  {
    cause: "The job reached its time limit before it could save a new checkpoint.",
    advice: "Start again with a longer time limit.",
    line: /^MilBench: this run saved no new checkpoint/,
  },
  {
    cause: "The job reached its time limit.",
    advice: RESUME,
    line: /DUE TO TIME LIMIT/,
    states: ["TIMEOUT"],
  },
  {
    cause: "A job of higher priority took its place, and Slurm did not requeue it.",
    advice: RESUME,
    line: /DUE TO PREEMPTION/,
    states: ["PREEMPTED"],
  },
  {
    cause: "The job's node failed.",
    advice: RESUME,
    line: /DUE TO NODE FAILURE/,
    states: ["NODE_FAIL", "BOOT_FAIL"],
  },
  {
    cause: "Someone cancelled the job on the cluster.",
    advice: RESUME,
    line: /\*\*\* JOB \d+ ON \S+ CANCELLED AT \S+ \*\*\*/,
    states: ["CANCELLED"],
  },
  {
    cause: "Axolotl stopped before the last step, although it reported no error.",
    advice: "Read the end of the log for its reason, such as a loss above the watchdog's threshold.",
    line: /^MilBench: Axolotl stopped early|Loss is too high/,
  },
  {
    cause: "Training ended without leaving whole weights.",
    advice: RESUME,
    line: /^MilBench: the weights lack/,
  },
  {
    cause: "The GPUs or nodes lost touch with one another.",
    advice: "Resume it. If it happens again, the cluster's set-up may need NCCL_SOCKET_IFNAME.",
    line: /NCCL (error|timeout)|DistBackendError|Rendezvous\w*Error/,
  },
];

const matching = (lines: string[], pattern?: RegExp) =>
  lines.filter((line) => pattern?.test(line)).slice(0, 6);

/** A sign that the job is not learning what was asked. It fails the job, whatever its exit code will be. */
export function findFault(lines: string[]): Failure | null {
  const fault = RECIPE_FAULTS.find(({ pattern }) => lines.some((line) => pattern.test(line)));
  if (fault)
    return {
      cause: fault.cause,
      advice: CHANGE_AND_START,
      lines: matching(lines, fault.pattern),
      resumable: false,
    };
  const nan = lines.find(showsNanLoss);
  if (nan === undefined) return null;
  return {
    cause: "The loss became NaN, so the weights are ruined.",
    advice: "Start again with a lower learning rate or more warm-up steps, and on GPUs that have bf16.",
    lines: [nan],
    resumable: false,
  };
}

/** Why a job that is over has not proved its success. `state` is Slurm's; null if Slurm has forgotten it. */
export function explainEnding(log: string[], state: string | null, wroteResults: boolean): Failure {
  const lines = log.slice(
    Math.max(
      0,
      log.findLastIndex((line) => RUN_START.test(line)),
    ),
  );
  const known = CAUSES.find(
    ({ line, states }) => states?.includes(state ?? "") || matching(lines, line).length > 0,
  );
  if (known)
    return { cause: known.cause, advice: known.advice, lines: matching(lines, known.line), resumable: true };
  const unexplained = { lines: lines.slice(-LAST_LINES), resumable: true };
  if (state === null && !wroteResults) return { cause: UNKNOWN_ENDING, advice: RESUME, ...unexplained };
  if (state === "FAILED" && !lines.some((line) => /^MilBench: |^\{'/.test(line)))
    return {
      cause: "The cluster's set-up failed before training began.",
      advice: ASK_ADMINISTRATOR,
      ...unexplained,
    };
  return {
    cause: "The job ended without a trained model.",
    advice: "The log's last lines may say why.",
    ...unexplained,
  };
}

export const UNKNOWN_ENDING =
  "Slurm has forgotten the job, and it left no results, so how it ended is unknown.";
