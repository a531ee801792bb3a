import type { Endpoint } from "@/lib/adapters/inference";
import { Refusal } from "@/lib/core/errors";
import { openBuiltIn, type Watcher } from "./built-in";
import { displacement, serverless } from "./refresh-profile";
import { endpointOf, type Model, type Replica, readModel, readReplicas, type Server } from "./registry";
import type { UnclearedServer } from "./schemas";

export interface OpenReplica {
  endpoint: Endpoint;
  servedName: string;
  /** What an exposure record calls it. */
  place: string;
  /** What this replica reports while it has the model's weights. Any other identity means other weights. */
  identity: string | null;
}

const placeOf = ({ server, cluster }: Pick<Replica, "server" | "cluster">) =>
  cluster ? `the cluster ${cluster}` : server.url;

const isCleared = (server: Server, alsoCleared: string[]) =>
  server.clearedAt !== null || alsoCleared.includes(server.url);

export async function modelServerUrls(model: Model): Promise<string[]> {
  return (await readReplicas([model.id])).map(({ server }) => server.url);
}

/** Refuses unless every replica of every model may be sent close-hold questions. */
export async function requireClearance(models: Model[], alsoCleared: string[]): Promise<void> {
  const replicas = await readReplicas(models.map(({ id }) => id));
  const lacking = replicas.filter(({ server }) => !isCleared(server, alsoCleared));
  const urls = new Map(lacking.map((replica) => [replica.server.id, placeOf(replica)]));
  if (urls.size === 0) return;
  const uncleared: UnclearedServer[] = [...urls].map(([serverId, url]) => ({ serverId, url }));
  throw new Refusal(
    "forbidden",
    "Close-hold questions go only to servers that an administrator has cleared, and " +
      `${[...urls.values()].join(", ")} ${urls.size === 1 ? "is" : "are"} not. Ask for clearance, or choose another model.`,
    { details: { uncleared } },
  );
}

/** Where to send a model's questions now. Replicas known to serve other weights are left out. */
export async function openReplicas(
  { id }: Model,
  { alsoCleared = [], ...watcher }: Watcher & { alsoCleared?: string[] },
): Promise<{ replicas: OpenReplica[]; release(): void }> {
  const model = await readModel(id);
  if (model.hosting === "built-in") {
    const { release, ...replica } = await openBuiltIn(model.reference, watcher);
    return {
      replicas: [{ ...replica, place: "built-in runner", identity: model.profile?.identity ?? null }],
      release,
    };
  }
  const stored = await readReplicas([id]);
  if (stored.length === 0) throw serverless(model);
  const replicas = stored
    .filter(({ displaced }) => !displaced)
    .map(({ server, cluster, servedName, profile }) => ({
      endpoint: { ...endpointOf(server), cleared: isCleared(server, alsoCleared) },
      servedName,
      place: placeOf({ server, cluster }),
      identity: profile.identity,
    }));
  if (replicas.length === 0) throw displacement(model);
  return { replicas, release() {} };
}
