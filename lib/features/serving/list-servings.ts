import { and, count, desc, eq, type SQL, sql } from "drizzle-orm";
import { z } from "zod";
import { db } from "@/db/client";
import { matching, ordered } from "@/db/listing";
import { users } from "@/db/schema/accounts";
import { clusters } from "@/db/schema/clusters";
import { models } from "@/db/schema/models";
import { servings } from "@/db/schema/serving";
import { type Actor, can } from "@/lib/core/access/actor";
import { listQuery, ROWS_A_PAGE } from "@/lib/core/listing";
import { withoutNodes } from "@/lib/core/slurm/states";
import { operation } from "@/lib/platform/operation";
import { noSuchServing } from "./records";
import { byId, SERVING_SORTS, type ServingSummary, servingSummary } from "./schemas";

const shownName = sql<string>`coalesce(${models.name}, ${servings.name})`;

const COLUMNS = {
  until: servings.finishedAt,
  model: sql`lower(${shownName})`,
  cluster: clusters.name,
  status: servings.status,
};

/** Administrators see every serving, so that they can free a cluster. */
function select(actor: Actor, wanted?: SQL) {
  const own =
    actor.kind === "user" && !can(actor, "clusters:manage") ? eq(servings.ownerId, actor.id) : undefined;
  return db()
    .select({
      serving: servings,
      cluster: { id: clusters.id, name: clusters.name },
      model: { id: models.id, name: models.name },
      owner: users.name,
      total: sql`${count()} over ()`.mapWith(Number),
    })
    .from(servings)
    .innerJoin(clusters, eq(clusters.id, servings.clusterId))
    .leftJoin(models, eq(models.id, servings.modelId))
    .leftJoin(users, eq(users.id, servings.ownerId))
    .where(and(own, wanted));
}

function summarize(
  actor: Actor,
  { serving, ...around }: Awaited<ReturnType<typeof select>>[number],
): ServingSummary {
  const { slurm } = serving;
  return {
    ...serving,
    ...around,
    name: around.model?.name ?? serving.name,
    slurm: slurm && !can(actor, "clusters:manage") ? withoutNodes(slurm) : slurm,
    createdAt: serving.createdAt.toISOString(),
    finishedAt: serving.finishedAt?.toISOString() ?? null,
  };
}

/** Someone else's is "not found". */
export async function summarizeServing(actor: Actor, id: string): Promise<ServingSummary> {
  const [row] = await select(actor, eq(servings.id, id));
  if (!row) throw noSuchServing();
  return summarize(actor, row);
}

export const list = operation("clusters:view")
  .route({
    method: "GET",
    path: "/servings",
    summary: "List the models that you serve or served on clusters",
  })
  .input(listQuery(SERVING_SORTS).prefault({}))
  .output(z.object({ servings: z.array(servingSummary), total: z.number() }))
  .handler(async ({ input: { search, sort, page }, context: { actor } }) => {
    const rows = await select(actor, matching(search, shownName, servings.weights, clusters.name))
      .orderBy(ordered(sort, COLUMNS), desc(servings.createdAt))
      .limit(ROWS_A_PAGE)
      .offset((page - 1) * ROWS_A_PAGE);
    return { servings: rows.map((row) => summarize(actor, row)), total: rows[0]?.total ?? 0 };
  });

export const get = operation("clusters:view")
  .route({ method: "GET", path: "/servings/{id}", summary: "Read a served model's state" })
  .input(byId)
  .output(servingSummary)
  .handler(({ input, context }) => summarizeServing(context.actor, input.id));
