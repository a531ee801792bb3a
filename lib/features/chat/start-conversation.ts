import { randomInt } from "node:crypto";
import { eq } from "drizzle-orm";
import { z } from "zod";
import { db } from "@/db/client";
import { storable } from "@/db/rows";
import { chatColumns, chatTurns, conversations } from "@/db/schema/chat";
import { models } from "@/db/schema/models";
import { type Actor, requirePermission, userIdOf } from "@/lib/core/access/actor";
import { type ChatSettings, chatSettings } from "@/lib/core/chat/conversation";
import { invalidField, Refusal } from "@/lib/core/errors";
import { answerKey, runId } from "@/lib/features/answers/schemas";
import { revealQuestions } from "@/lib/features/datasets";
import type { Model } from "@/lib/features/models";
import { recordAudit } from "@/lib/platform/audit";
import { operation } from "@/lib/platform/operation";
import { addReplies, askModels, findTargets } from "./ask-models";
import { requireModels, usableModels } from "./chat-models";
import { loadConversation } from "./find-conversation";
import { inRoom } from "./room";
import { byId, modelIds } from "./schemas";

export const UNTITLED = "New conversation";

type Opening = Omit<typeof conversations.$inferInsert, "id" | "ownerId">;

export const storableSettings = (settings: ChatSettings) => ({
  ...settings,
  system: storable(settings.system),
});

function shuffled<Item>(items: Item[]): Item[] {
  const left = [...items];
  return items.flatMap(() => left.splice(randomInt(left.length), 1));
}

/** Stores a conversation, and has each model start on any messages that come with it. */
export function startConversation(actor: Actor, opening: Opening, chosen: Model[], messages: string[] = []) {
  if (opening.blind) requirePermission(actor, "chat:vote");
  if (opening.blind && chosen.length < 2) {
    throw invalidField("modelIds", "Choose at least two models to compare blind.");
  }
  const settings = storableSettings(opening.settings);
  const id = crypto.randomUUID();
  return inRoom(id, async (room) => {
    const added = await db().transaction(async (tx) => {
      const values = { ...opening, id, settings, title: storable(opening.title), ownerId: userIdOf(actor) };
      await tx.insert(conversations).values(values);
      await recordAudit(tx, actor, { action: "chat.start", object: { id } });
      if (chosen.length === 0) return [];
      const placed = (opening.blind ? shuffled(chosen) : chosen).map((model, position) => ({
        conversationId: id,
        position,
        modelId: model.id,
        modelName: model.name,
      }));
      const columns = await tx.insert(chatColumns).values(placed).returning();
      if (messages.length === 0) return [];
      const asked = messages.map((text, position) => ({
        conversationId: id,
        position,
        text: storable(text),
      }));
      return addReplies(tx, settings.system, await tx.insert(chatTurns).values(asked).returning(), columns);
    });
    if (added.length > 0) {
      const loaded = await loadConversation(actor, room);
      askModels({ ...loaded, replies: [] }, added, await findTargets(loaded, loaded.columns));
    }
    return { id };
  });
}

export const start = operation("chat:use")
  .route({ method: "POST", path: "/conversations", summary: "Start a conversation with up to ten models" })
  .input(z.object({ modelIds, blind: z.boolean().default(false), settings: chatSettings.prefault({}) }))
  .output(byId)
  .handler(async ({ input: { blind, settings, modelIds: ids }, context: { actor } }) =>
    startConversation(actor, { title: UNTITLED, blind, settings }, await requireModels(actor, ids)),
  );

export const openQuestion = operation("answers:view")
  .route({
    method: "POST",
    path: "/runs/{id}/conversations",
    summary: "Start a conversation about one of a run's questions, with the run's model",
  })
  .input(z.object({ id: runId, key: answerKey }))
  .output(byId)
  .handler(async ({ input: { id, key }, context: { actor } }) => {
    requirePermission(actor, "chat:use");
    const [{ findRun }, { readAnswers }] = await Promise.all([
      import("@/lib/features/evaluations"),
      import("@/lib/features/answers"),
    ]);
    const found = await findRun(actor, id);
    await revealQuestions(actor, found.dataset, "view", { through: "chat", run: id });
    const [position = 0, variant = 0] = key.split(".").map(Number);
    const [answer] = await readAnswers(found, { after: `${position}.${variant - 1}`, limit: 1 });
    if (answer?.key !== key) throw new Refusal("not_found", "This run has no such question.");
    const opening = {
      title: `Question ${position + 1} of ${found.task.definition.name}`,
      settings: chatSettings.parse({}),
      datasetId: found.dataset.id,
      draft: storable(answer.text.trim()),
    };
    return startConversation(actor, opening, await usableModels(actor, eq(models.id, found.model.id)));
  });
