import { db } from "@/db/client";
import { Refusal } from "@/lib/core/errors";
import { ADDRESS_FILE, readAddress } from "@/lib/core/slurm/serving-script";
import type { SlurmStatus } from "@/lib/core/slurm/states";
import { sha256 } from "@/lib/core/text/sha256";
import { type Cluster, clusterFolder, openCluster } from "@/lib/features/clusters";
import { adoptClusterModel, openClusterServer, probeClusterServer } from "@/lib/features/models";
import { changeServing, type Serving } from "./records";

/** The same for the same weights, since servers report it as part of a model's identity. */
export const servedNameOf = ({ weights }: Serving) => `model-${sha256(weights).slice(0, 12)}`;

export const endOf = ({ minutes }: Serving, { endsAt }: SlurmStatus) =>
  endsAt ?? new Date(Date.now() + minutes * 60_000).toISOString();

/** Registers the model once its server answers. False while it is still loading. */
export async function becomeReady(
  cluster: Cluster,
  serving: Serving,
  slurm: SlurmStatus,
  signal: AbortSignal,
) {
  const { id, clusterId, encryptedKey } = serving;
  const path = `${clusterFolder(cluster, "serving", id)}/${ADDRESS_FILE}`;
  const announced = await openCluster(cluster).readFile(path, { signal });
  if (!announced) return false;
  const address = readAddress(String(announced.bytes));
  if (!address)
    throw new Refusal("conflict", "The job gave an address that cannot be used. Tell an administrator.");
  const { node, port, checksum } = address;

  const server = await db().transaction(async (tx) => {
    if (!(await changeServing(tx, id, ["starting"], { checksum }))) return null;
    const tunnel = { node, port, until: endOf(serving, slurm) };
    return openClusterServer(tx, {
      id,
      clusterId,
      encryptedKey,
      tunnel,
      weights: checksum ?? serving.weights,
    });
  });
  const found = server && (await probeClusterServer(server, servedNameOf(serving), signal));
  if (!found) return false;

  return db().transaction(async (tx) => {
    if (!(await changeServing(tx, id, ["starting"], { status: "ready", readyAt: new Date(), message: null })))
      return false;
    const { name, kind, parentId, ownerId, weights: reference } = serving;
    const model = await adoptClusterModel(tx, found, { name, kind, parentId, ownerId, reference });
    return changeServing(tx, id, ["ready"], { modelId: model.id });
  });
}
