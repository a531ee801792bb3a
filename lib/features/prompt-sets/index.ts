import { eq } from "drizzle-orm";
import { z } from "zod";
import { type Database, db } from "@/db/client";
import { only, storable } from "@/db/rows";
import { users } from "@/db/schema/accounts";
import { chatPromptSets } from "@/db/schema/chat";
import { type Actor, userIdOf } from "@/lib/core/access/actor";
import { chatSettings } from "@/lib/core/chat/conversation";
import { Refusal } from "@/lib/core/errors";
import { requireModels, startConversation } from "@/lib/features/chat";
import { byId, modelIds } from "@/lib/features/chat/schemas";
import { recordAudit } from "@/lib/platform/audit";
import { operation } from "@/lib/platform/operation";
import { promptSet, promptSetFields } from "./schemas";

const mayChange = (actor: Actor, makerId: string | null) => actor.kind === "operator" || actor.id === makerId;

async function findSet(id: string, tx: Database = db()) {
  const [set] = await tx.select().from(chatPromptSets).where(eq(chatPromptSets.id, id));
  if (!set) throw new Refusal("not_found", "There is no prompt set with this id.");
  return set;
}

async function findOwnSet(actor: Actor, id: string, tx: Database) {
  const set = await findSet(id, tx);
  if (!mayChange(actor, set.makerId))
    throw new Refusal("forbidden", "Only its maker can change a prompt set.");
  return set;
}

const list = operation("chat:use")
  .route({ method: "GET", path: "/prompt-sets", summary: "List the team's prompt sets" })
  .output(z.array(promptSet))
  .handler(async ({ context: { actor } }) => {
    const rows = await db()
      .select({ set: chatPromptSets, maker: users.name })
      .from(chatPromptSets)
      .leftJoin(users, eq(users.id, chatPromptSets.makerId))
      .orderBy(chatPromptSets.name);
    return rows.map(({ set, maker }) => ({
      ...set,
      maker: maker ?? "The operator",
      own: mayChange(actor, set.makerId),
    }));
  });

const create = operation("chat:use")
  .route({ method: "POST", path: "/prompt-sets", summary: "Save a prompt set for everyone who chats" })
  .input(promptSetFields)
  .output(byId)
  .handler(({ input: { name, prompts }, context: { actor } }) =>
    db().transaction(async (tx) => {
      const values = { name: storable(name), prompts, makerId: userIdOf(actor) };
      const set = only(await tx.insert(chatPromptSets).values(values).returning());
      await recordAudit(tx, actor, { action: "prompt-set.create", object: set });
      return set;
    }),
  );

const update = operation("chat:use")
  .route({ method: "PUT", path: "/prompt-sets/{id}", summary: "Change your prompt set" })
  .input(promptSetFields.extend(byId.shape))
  .output(byId)
  .handler(({ input: { id, name, prompts }, context: { actor } }) =>
    db().transaction(async (tx) => {
      const set = await findOwnSet(actor, id, tx);
      await tx
        .update(chatPromptSets)
        .set({ name: storable(name), prompts })
        .where(eq(chatPromptSets.id, id));
      await recordAudit(tx, actor, { action: "prompt-set.update", object: set });
      return set;
    }),
  );

const remove = operation("chat:use")
  .route({ method: "DELETE", path: "/prompt-sets/{id}", summary: "Delete your prompt set" })
  .input(byId)
  .output(byId)
  .handler(({ input: { id }, context: { actor } }) =>
    db().transaction(async (tx) => {
      const set = await findOwnSet(actor, id, tx);
      await tx.delete(chatPromptSets).where(eq(chatPromptSets.id, id));
      await recordAudit(tx, actor, { action: "prompt-set.delete", object: set });
      return set;
    }),
  );

const replay = operation("chat:use")
  .route({
    method: "POST",
    path: "/prompt-sets/{id}/conversations",
    summary: "Ask models each prompt of a set by itself, in a new conversation",
  })
  .input(byId.extend({ modelIds, settings: chatSettings.prefault({}) }))
  .output(byId)
  .handler(async ({ input, context: { actor } }) => {
    const { name, prompts } = await findSet(input.id);
    const opening = { title: name, settings: input.settings, grid: true };
    return startConversation(actor, opening, await requireModels(actor, input.modelIds), prompts);
  });

export const operations = { list, create, update, remove, replay };
