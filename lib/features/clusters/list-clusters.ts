import { z } from "zod";
import { operation } from "@/lib/platform/operation";
import { allClusters, readCluster, summarizeCluster } from "./registry";
import { byId, clusterChoice, clusterSummary } from "./schemas";

const summarizeAll = async () => (await allClusters()).map(summarizeCluster);

export const list = operation("clusters:manage")
  .route({ method: "GET", path: "/clusters", summary: "List clusters, with their addresses and settings" })
  .output(z.array(clusterSummary))
  .handler(summarizeAll);

export const get = operation("clusters:manage")
  .route({ method: "GET", path: "/clusters/{id}", summary: "Read a cluster's address and settings" })
  .input(byId)
  .output(clusterSummary)
  .handler(async ({ input }) => summarizeCluster(await readCluster(input.id)));

export const choices = operation("clusters:view")
  .route({ method: "GET", path: "/cluster-choices", summary: "List clusters by name, with their limits" })
  .output(z.array(clusterChoice))
  .handler(summarizeAll);
