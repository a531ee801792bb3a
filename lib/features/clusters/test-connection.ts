import { z } from "zod";
import { db } from "@/db/client";
import { recordAudit } from "@/lib/platform/audit";
import { operation } from "@/lib/platform/operation";
import { LinkFailure } from "@/lib/platform/ssh";
import { CHECKS, checkSignIn } from "./checks";
import { explainToAdministrator } from "./explain-failure";
import { readCluster } from "./registry";
import { byId, type ClusterCheck, clusterCheck } from "./schemas";

export const test = operation("clusters:manage")
  .route({
    method: "POST",
    path: "/clusters/{id}/test",
    summary: "Check sign-in, Slurm, the work folder, Axolotl and tunnels, and say what is missing",
  })
  .input(byId)
  .output(z.object({ passed: z.boolean(), checks: z.array(clusterCheck) }))
  .handler(async ({ input, context: { actor } }) => {
    const cluster = await readCluster(input.id);
    async function attempt([name, check]: [string, typeof checkSignIn]): Promise<ClusterCheck> {
      try {
        return { name, ...(await check(cluster)) };
      } catch (error) {
        if (!(error instanceof LinkFailure)) throw error;
        return { name, outcome: "failed", message: explainToAdministrator(cluster, error) };
      }
    }
    const signIn = await attempt(["Sign-in", checkSignIn]);
    const others = signIn.outcome === "passed" ? await Promise.all(Object.entries(CHECKS).map(attempt)) : [];
    const checks = [signIn, ...others];
    const passed = checks.every(({ outcome }) => outcome !== "failed");
    await recordAudit(db(), actor, { action: "cluster.test", object: cluster, details: { passed } });
    return { passed, checks };
  });
