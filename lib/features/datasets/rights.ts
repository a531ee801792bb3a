import { and, asc, eq } from "drizzle-orm";
import { z } from "zod";
import { type Database, db } from "@/db/client";
import { storable } from "@/db/rows";
import { users } from "@/db/schema/accounts";
import { datasetGrants } from "@/db/schema/datasets";
import type { Actor } from "@/lib/core/access/actor";
import { type Role, rolesAllow } from "@/lib/core/access/permissions";
import { Refusal } from "@/lib/core/errors";
import { recordAudit } from "@/lib/platform/audit";
import { operation } from "@/lib/platform/operation";
import { type Dataset, NEEDED } from "./access";
import { changeOwner } from "./change-owner";
import { findOwnDataset } from "./find-dataset";
import { curatedFrom } from "./pass-marking";
import { byDatasetId, DATASET_RIGHTS, datasetRights } from "./schemas";

const email = z.string().trim().toLowerCase().min(1, "Choose a person.").max(320);

const possibleFor = (roles: Role[]) => DATASET_RIGHTS.filter((right) => rolesAllow(roles, NEEDED[right]));

/** One evaluator must not take for themselves what belongs to all. */
const mayHandOver = (actor: Actor, dataset: Dataset) => actor.kind === "operator" || dataset.ownerId !== null;

const aboutPerson = (message: string) => new Refusal("invalid", message, { details: { field: "email" } });

async function findPerson(tx: Database, address: string) {
  const [user] = await tx
    .select()
    .from(users)
    .where(eq(users.email, storable(address)));
  if (!user) throw aboutPerson(`No user has the address ${address}.`);
  return user;
}

export const readRights = operation("datasets:manage")
  .route({
    method: "GET",
    path: "/datasets/{id}/rights",
    summary: "See who holds which right to your dataset",
  })
  .input(byDatasetId)
  .output(datasetRights)
  .handler(async ({ input: { id }, context: { actor } }) => {
    const dataset = await findOwnDataset(actor, id);
    const grants = await db().select().from(datasetGrants).where(eq(datasetGrants.datasetId, id));
    const everyone = await db()
      .select({
        id: users.id,
        name: users.name,
        email: users.email,
        roles: users.roles,
        disabledAt: users.disabledAt,
      })
      .from(users)
      .orderBy(asc(users.name));
    const others = everyone
      .filter((user) => user.id !== dataset.ownerId)
      .map((user) => ({
        ...user,
        possible: user.disabledAt ? [] : possibleFor(user.roles),
        rights: DATASET_RIGHTS.filter((right) =>
          grants.some((grant) => grant.userId === user.id && grant.right === right),
        ),
      }));
    return {
      mayHandOver: mayHandOver(actor, dataset),
      holders: others.filter(({ rights }) => rights.length > 0),
      people: others.filter(({ possible }) => possible.length > 0),
    };
  });

export const setRight = operation("datasets:manage")
  .route({
    method: "PUT",
    path: "/datasets/{id}/rights/{right}",
    summary: "Grant or withdraw one right of one user",
  })
  .input(byDatasetId.extend({ right: z.enum(DATASET_RIGHTS), email, granted: z.boolean() }))
  .output(byDatasetId)
  .handler(({ input: { id, right, email, granted }, context: { actor } }) =>
    db().transaction(async (tx) => {
      const dataset = await findOwnDataset(actor, id, tx);
      const user = await findPerson(tx, email);
      if (granted && !possibleFor(user.roles).includes(right)) {
        throw aboutPerson(`The roles of ${user.email} do not allow the "${right}" right.`);
      }
      const held = and(
        eq(datasetGrants.datasetId, id),
        eq(datasetGrants.userId, user.id),
        eq(datasetGrants.right, right),
      );
      const changed = await (granted
        ? tx
            .insert(datasetGrants)
            .values({ datasetId: id, userId: user.id, right })
            .onConflictDoNothing()
            .returning()
        : tx.delete(datasetGrants).where(held).returning());
      if (changed.length > 0) {
        const action = granted ? "dataset.grant" : "dataset.withdraw";
        await recordAudit(tx, actor, { action, object: dataset, details: { user: user.email, right } });
      }
      return { id };
    }),
  );

export const handOver = operation("datasets:manage")
  .route({ method: "PUT", path: "/datasets/{id}/owner", summary: "Hand a dataset on to another evaluator" })
  .input(byDatasetId.extend({ email }))
  .output(byDatasetId)
  .handler(({ input: { id, email }, context: { actor } }) =>
    db().transaction(async (tx) => {
      const dataset = await findOwnDataset(actor, id, tx);
      if (!mayHandOver(actor, dataset)) {
        throw new Refusal(
          "forbidden",
          `"${dataset.name}" belongs to all evaluators. Only the host's operator can give it to one.`,
        );
      }
      const user = await findPerson(tx, email);
      if (user.disabledAt || !rolesAllow(user.roles, "datasets:manage")) {
        throw aboutPerson(`${user.email} is not an active evaluator, and so cannot own a dataset.`);
      }
      // What was curated from a close-hold dataset holds the same questions.
      for (const given of [dataset, ...(dataset.closeHold ? await curatedFrom(tx, id) : [])]) {
        await changeOwner(tx, given, user.id);
        const details = { user: user.email };
        await recordAudit(tx, actor, { action: "dataset.hand-over", object: given, details });
      }
      return { id };
    }),
  );
