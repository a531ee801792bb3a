import { findObstacle, neverStarts, type Obstacle } from "@/lib/core/slurm/dead-ends";
import { sh } from "@/lib/core/slurm/shell";
import type { SshTarget } from "@/lib/platform/ssh";
import { run } from "./commands";
import { CONTROLLER_AWAY, slurmIsAway } from "./jobs";

/** Looks into why a job waits, and cuts its time limit to its partition's if that lets it start. */
export async function clearWay(target: SshTarget, slurmId: string, reason: string): Promise<Obstacle> {
  async function scontrol(...words: string[]) {
    const result = await run(target, sh`scontrol -o ${words}`);
    if (CONTROLLER_AWAY.test(result.stderr)) throw slurmIsAway(result.stderr);
    return result;
  }
  const job = (await scontrol("show", "job", slurmId)).stdout;
  const partitions: string[] = [];
  for (const name of / Partition=(\S+)/.exec(job)?.[1]?.split(",") ?? [])
    partitions.push((await scontrol("show", "partition", name)).stdout);
  const obstacle = findObstacle(reason, job, partitions);
  if (!obstacle.minutes) return obstacle;
  const { code } = await scontrol("update", `JobId=${slurmId}`, `TimeLimit=${obstacle.minutes}`);
  return code === 0 ? obstacle : neverStarts(reason);
}
