import { z } from "zod";
import { Refusal } from "@/lib/core/errors";
import { LOG_FILE } from "@/lib/core/slurm/header";
import { sh } from "@/lib/core/slurm/shell";
import { type Cluster, clusterFolder, openCluster, readCluster } from "@/lib/features/clusters";
import { operation } from "@/lib/platform/operation";
import { decrypt } from "@/lib/platform/secrets";
import { readServing, type Serving } from "./records";
import { byId } from "./schemas";

const LOG_TAIL_BYTES = 32_000;

export async function readLogTail(cluster: Cluster, serving: Serving): Promise<string> {
  const path = `${clusterFolder(cluster, "serving", serving.id)}/${LOG_FILE}`;
  const tail = await openCluster(cluster).readFile(path, { offset: -LOG_TAIL_BYTES });
  return String(tail?.bytes ?? "").replaceAll(decrypt(serving.encryptedKey), "[key]");
}

/** Tidying is not worth waiting for a cluster that is away. The mark that bars a late submission stays. */
export async function removeFiles(cluster: Cluster, id: string, what: "all" | "but the log"): Promise<void> {
  const folder = clusterFolder(cluster, "serving", id);
  const kept = ["*.cancelled", ...(what === "all" ? [] : [LOG_FILE])].flatMap((name) => ["!", "-name", name]);
  try {
    await openCluster(cluster).run(
      sh`find ${folder} -mindepth 1 -maxdepth 1 ${kept} -exec rm -rf {} +; rmdir ${folder}`,
    );
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
  }
}

export const log = operation("clusters:manage")
  .route({
    method: "GET",
    path: "/servings/{id}/log",
    summary: "Read the log of a server that never became ready",
  })
  .input(byId)
  .output(z.object({ text: z.string() }))
  .handler(async ({ input }) => {
    const serving = await readServing(input.id);
    const cluster = await readCluster(serving.clusterId);
    if (!serving.readyAt) return { text: await readLogTail(cluster, serving) };
    const folder = clusterFolder(cluster, "serving", serving.id);
    throw new Refusal(
      "conflict",
      `This server may have been sent close-hold questions, so the portal does not show its log. It is in ${folder} on the cluster.`,
    );
  });
