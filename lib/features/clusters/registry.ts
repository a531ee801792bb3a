import { eq } from "drizzle-orm";
import { type Database, db } from "@/db/client";
import { only } from "@/db/rows";
import { clusters } from "@/db/schema/clusters";
import { Refusal } from "@/lib/core/errors";
import { fingerprintOf } from "@/lib/platform/ssh";
import { type ClusterSummary, HOPS } from "./schemas";

export type Cluster = typeof clusters.$inferSelect;

function found(cluster: Cluster | undefined): Cluster {
  if (cluster) return cluster;
  const message = "There is no such cluster. An administrator can register one.";
  throw new Refusal("not_found", message, { details: { field: "clusterId" } });
}

const withId = (tx: Database, id: string) => tx.select().from(clusters).where(eq(clusters.id, id));

export const allClusters = (tx: Database = db()) => tx.select().from(clusters).orderBy(clusters.name);

export async function readCluster(id: string, tx: Database = db()): Promise<Cluster> {
  return found((await withId(tx, id))[0]);
}

/** Holds off other changes to it until the transaction ends. */
export async function lockCluster(tx: Database, id: string): Promise<Cluster> {
  return found((await withId(tx, id).for("no key update"))[0]);
}

export async function changeCluster(tx: Database, id: string, values: Partial<Cluster>): Promise<Cluster> {
  return only(await tx.update(clusters).set(values).where(eq(clusters.id, id)).returning());
}

export const clusterFolder = ({ settings }: Cluster, kind: "training" | "serving", id: string) =>
  `${settings.workFolder}/${kind}/${id}`;

export function summarizeCluster(cluster: Cluster): ClusterSummary {
  const { id, name, access, login, jump, settings, clearedAt } = cluster;
  const hops = HOPS.flatMap((hop) => {
    const { host, hostKey } = cluster[hop] ?? {};
    return host ? { hop, host, fingerprint: hostKey ? fingerprintOf(hostKey) : null } : [];
  });
  const confirmed = hops.every(({ fingerprint }) => fingerprint);
  return {
    id,
    name,
    usesSsh: access !== "none",
    cleared: clearedAt !== null,
    state: access === "none" ? "no-ssh" : confirmed ? (cluster.link ?? "untested") : "unconfirmed",
    limits: settings,
    definition: {
      name,
      access,
      host: login?.host ?? "",
      port: login?.port ?? null,
      user: login?.user ?? "",
      jumpHost: jump?.host ?? "",
      jumpPort: jump?.port ?? null,
      jumpUser: jump?.user ?? "",
      ...settings,
    },
    publicKey: cluster.publicKey,
    hops,
    clearance: clearedAt && { by: cluster.clearedBy, at: clearedAt.toISOString() },
  };
}
