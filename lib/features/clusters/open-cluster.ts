import { and, eq, sql } from "drizzle-orm";
import { db } from "@/db/client";
import { clusters } from "@/db/schema/clusters";
import * as slurm from "@/lib/adapters/slurm";
import { hopOf, LinkFailure } from "@/lib/platform/ssh";
import type { Cluster } from "./registry";

async function noteLink({ id }: Cluster, link: Cluster["link"]): Promise<void> {
  const differs = sql`${clusters.link} is distinct from ${link}`;
  await db()
    .update(clusters)
    .set({ link })
    .where(and(eq(clusters.id, id), differs));
}

/** Binds work to a cluster, and keeps the cluster's state in step with how each contact goes. */
export function on<Input extends unknown[], Result>(
  cluster: Cluster,
  work: (cluster: Cluster, ...input: Input) => Promise<Result>,
) {
  return async (...input: Input): Promise<Result> => {
    const result = await work(cluster, ...input).catch(async (error) => {
      if (error instanceof LinkFailure) await noteLink(cluster, error.kind);
      throw error;
    });
    await noteLink(cluster, "connected");
    return result;
  };
}

/** Commands and files on a cluster's login node. There is nothing to close. */
export function openCluster(cluster: Cluster) {
  hopOf(cluster, "login");
  return {
    run: on(cluster, slurm.run),
    upload: on(cluster, slurm.upload),
    writeFile: on(cluster, slurm.writeFile),
    readFile: on(cluster, slurm.readFile),
    checkWeights: on(cluster, slurm.checkWeights),
  };
}
