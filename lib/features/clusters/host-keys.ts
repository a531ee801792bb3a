import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { db } from "@/db/client";
import { type Actor, requirePermission } from "@/lib/core/access/actor";
import { Refusal } from "@/lib/core/errors";
import { recordAudit } from "@/lib/platform/audit";
import { operation } from "@/lib/platform/operation";
import {
  fingerprintOf,
  hopOf,
  LinkFailure,
  signIn as openLogin,
  scanHostKey,
  signOut,
} from "@/lib/platform/ssh";
import { explainToAdministrator } from "./explain-failure";
import { on } from "./open-cluster";
import { type Cluster, changeCluster, lockCluster, readCluster, summarizeCluster } from "./registry";
import { byId, clusterSummary, HOPS } from "./schemas";

const hopChoice = byId.extend({
  hop: z.enum(HOPS).default("login"),
  attended: z
    .boolean()
    .default(false)
    .describe("Lets a jump host ask for a second factor (command line only)"),
});

function explaining(cluster: Cluster): (error: unknown) => never {
  return (error) => {
    throw error instanceof LinkFailure
      ? new Refusal("unavailable", explainToAdministrator(cluster, error))
      : error;
  };
}

async function shownKey(actor: Actor, cluster: Cluster, { hop, attended }: z.infer<typeof hopChoice>) {
  if (attended) requirePermission(actor, "host:operate");
  if (hop === "login" && cluster.jump && !cluster.jump.hostKey) {
    throw new Refusal(
      "conflict",
      "Confirm the jump host's fingerprint first: the way to the cluster leads through it.",
    );
  }
  return scanHostKey(cluster, hop, attended).catch(explaining(cluster));
}

export const scan = operation("clusters:manage")
  .route({
    method: "POST",
    path: "/clusters/{id}/scan",
    summary: "Read the fingerprint that a host shows now",
  })
  .input(hopChoice)
  .output(z.object({ type: z.string(), fingerprint: z.string() }))
  .handler(async ({ input, context: { actor } }) => {
    const hostKey = await shownKey(actor, await readCluster(input.id), input);
    return { type: hostKey.split(" ")[0] ?? "", fingerprint: fingerprintOf(hostKey) };
  });

export const confirm = operation("clusters:manage")
  .route({
    method: "POST",
    path: "/clusters/{id}/confirm",
    summary: "Trust a host's key, if it has this fingerprint",
  })
  .input(hopChoice.extend({ fingerprint: z.string().trim().max(200) }))
  .output(clusterSummary)
  .handler(async ({ input, context: { actor } }) => {
    const { id, hop } = input;
    const seen = await readCluster(id);
    const hostKey = await shownKey(actor, seen, input);
    const fingerprint = fingerprintOf(hostKey);
    if (`SHA256:${input.fingerprint.replace(/^SHA256:|=+$/gi, "")}` !== fingerprint) {
      const message = `The host shows the ${hostKey.split(" ")[0]} key ${fingerprint}, not that one. Ask the cluster's staff which is right.`;
      throw new Refusal("conflict", message, { details: { field: "fingerprint" } });
    }
    if (hopOf(seen, hop).hostKey === hostKey) return summarizeCluster(seen);
    const confirmed = await db().transaction(async (tx) => {
      const cluster = await lockCluster(tx, id);
      if (!isDeepStrictEqual(cluster[hop], seen[hop])) {
        throw new Refusal(
          "conflict",
          "This cluster's address has just been changed. Check it, and try again.",
        );
      }
      const details = { host: hopOf(cluster, hop).host, fingerprint };
      await recordAudit(tx, actor, { action: "cluster.confirm-host-key", object: cluster, details });
      return changeCluster(tx, id, { [hop]: { ...hopOf(cluster, hop), hostKey }, link: null });
    });
    await signOut(seen);
    return summarizeCluster(confirmed);
  });

export const signIn = operation("host:operate")
  .route({
    method: "POST",
    path: "/clusters/{id}/sign-in",
    summary: "Sign in at this host's terminal, with a second factor, and keep the login open",
  })
  .input(byId)
  .output(byId)
  .handler(async ({ input, context: { actor } }) => {
    const cluster = await readCluster(input.id);
    await signOut(cluster);
    await on(cluster, openLogin)(true).catch(explaining(cluster));
    await recordAudit(db(), actor, { action: "cluster.sign-in", object: cluster });
    return input;
  });
