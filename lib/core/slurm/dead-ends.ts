import { readMinutes, readPartition } from "./read-states";

/** Slurm accepts such a job, and keeps it pending for good. A limit that other jobs use up is not among them. */
const DEAD_ENDS: [reason: RegExp, fault: string][] = [
  [/^PartitionTimeLimit$|MaxWall/, "it asks for more time than is allowed"],
  [/^PartitionNodeLimit$/, "its partition does not allow that number of nodes"],
  [/^(QOS|Assoc)Max\w+Per(Job|Node)|^MaxMemPerLimit$/, "it asks for more than one job is allowed"],
  [/^QOSMin/, "it asks for less than a job must"],
  [/^(PartitionConfig|BadConstraints)$/, "its partition cannot give what it asks for"],
  [/^InvalidQOS$|NotAllowed$|not permitted to use/, "its account or QOS may not be used there"],
  [/^DependencyNeverSatisfied$/, "it depends on a job that failed"],
];

export const CHECK_LIMITS = "An administrator can compare the cluster's settings with what Slurm allows.";

export const deadEndOf = (reason: string | null) =>
  DEAD_ENDS.find(([pattern]) => pattern.test(reason ?? ""))?.[1];

/** Empty for a job that may yet start as it is. */
export interface Obstacle {
  /** The time limit with which it can start. */
  minutes?: number;
  /** Why it never will. */
  cause?: string;
}

export const neverStarts = (reason: string): Obstacle => ({
  cause: `Slurm would never start the job: ${deadEndOf(reason)} (${reason}).`,
});

/** Checks a reason for waiting against what `scontrol -o show` says of the job and of each of its partitions. */
export function findObstacle(reason: string, job: string, partitions: string[]): Obstacle {
  if (!deadEndOf(reason) || !/\bJobState=PENDING\b/.test(job)) return {};
  const limits = partitions.map(readPartition);
  const longest = Math.max(...limits.map(({ minutes }) => minutes));
  // Until the scheduler has looked at a job, PartitionConfig stands for the partition's limits too.
  const provisional = reason === "PartitionConfig";
  if (Number.isFinite(longest) && (provisional || reason === "PartitionTimeLimit")) {
    if (readMinutes(job, "TimeLimit") > longest) return { minutes: longest };
    if (!provisional) return {};
  }
  // Cutting the time limit clears it, which the last poll may not show.
  if (provisional && !/\bReason=PartitionConfig\b/.test(job)) return {};
  // Slurm gives this reason while nodes are down too.
  if (reason === "PartitionNodeLimit") {
    const asked = Number(/\bNumNodes=(\d+)/.exec(job)?.[1]);
    const fits = limits.some(({ fewestNodes, nodes }) => fewestNodes <= asked && asked <= nodes);
    return fits ? {} : neverStarts(reason);
  }
  // The reason speaks of one partition, and another may take the job.
  return partitions.length > 1 ? {} : neverStarts(reason);
}
