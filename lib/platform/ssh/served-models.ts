import type { Socket } from "node:net";
import { eq } from "drizzle-orm";
import { db } from "@/db/client";
import { clusters } from "@/db/schema/clusters";
import { servers } from "@/db/schema/models";
import { Refusal } from "@/lib/core/errors";
import { isServing, NOT_SERVED } from "@/lib/core/slurm/served-address";
import { connectThrough } from "./tunnel";

/**
 * Looks the address up for each new connection, because once a job has ended its port may be another user's.
 */
export async function connectToServedModel(host: string): Promise<Socket> {
  const [place] = await db()
    .select({ tunnel: servers.tunnel, cluster: clusters })
    .from(servers)
    .innerJoin(clusters, eq(clusters.id, servers.clusterId))
    .where(eq(servers.url, `http://${host}`));
  if (!place || !isServing(place.tunnel)) throw new Refusal("unavailable", NOT_SERVED);
  return connectThrough(place.cluster, place.tunnel.node, place.tunnel.port);
}
