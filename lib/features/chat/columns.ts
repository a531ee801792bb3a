import { eq } from "drizzle-orm";
import { z } from "zod";
import { db } from "@/db/client";
import { chatColumns } from "@/db/schema/chat";
import { MAX_MODELS } from "@/lib/core/chat/conversation";
import { invalidField, Refusal } from "@/lib/core/errors";
import { requireClearance } from "@/lib/features/models";
import { recordAudit } from "@/lib/platform/audit";
import { operation } from "@/lib/platform/operation";
import { addReplies, askModels, findTargets, stopReplies } from "./ask-models";
import { requireModels } from "./chat-models";
import { changeConversation, partOf } from "./find-conversation";
import { byId, modelIds } from "./schemas";

export const addModels = operation("chat:use")
  .route({
    method: "POST",
    path: "/conversations/{id}/columns",
    summary: "Add models, which first answer the earlier messages",
  })
  .input(byId.extend({ modelIds }))
  .output(byId)
  .handler(({ input: { id, modelIds: ids }, context: { actor } }) =>
    changeConversation(actor, id, async (loaded) => {
      const { conversation, dataset, turns, columns, replies } = loaded;
      if (conversation.blind) {
        throw new Refusal(
          "conflict",
          "You would know which model the new one is. Vote first, and then add it.",
        );
      }
      const present = columns.filter(({ removed }) => !removed);
      const chosen = (await requireModels(actor, ids)).filter((model) =>
        present.every((one) => one.modelId !== model.id),
      );
      if (present.length + chosen.length > MAX_MODELS) {
        throw invalidField("modelIds", `A conversation has at most ${MAX_MODELS} models at once.`);
      }
      if (dataset?.closeHold) await requireClearance(chosen, []);
      let next = columns.length;
      const joining = chosen.map((model) => ({
        // A model that comes back continues its old column.
        ...(columns.find(({ modelId }) => modelId === model.id) ?? {
          id: crypto.randomUUID(),
          position: next++,
        }),
        conversationId: id,
        modelId: model.id,
        modelName: model.name,
        removed: false,
      }));
      const targets = await findTargets(loaded, joining);
      const added = await db().transaction(async (tx) => {
        await recordAudit(tx, actor, { action: "chat.add-models", object: { id } });
        const all = [];
        for (const column of joining) {
          await tx
            .insert(chatColumns)
            .values(column)
            .onConflictDoUpdate({ target: chatColumns.id, set: column });
          const answered = new Set(
            replies.filter((one) => one.columnId === column.id).map((one) => one.turnId),
          );
          const missed = turns.filter((turn) => !answered.has(turn.id));
          all.push(...(await addReplies(tx, conversation.settings.system, missed, [column])));
        }
        return all;
      });
      askModels({ ...loaded, columns: joining }, added, targets);
      return { id };
    }),
  );

export const removeModel = operation("chat:use")
  .route({
    method: "DELETE",
    path: "/conversations/{id}/columns/{columnId}",
    summary: "Send a model no more messages. Its replies stay",
  })
  .input(byId.extend({ columnId: z.uuid() }))
  .output(byId)
  .handler(({ input: { id, columnId }, context: { actor } }) =>
    changeConversation(actor, id, async (loaded) => {
      const column = partOf(loaded.columns, columnId, "model");
      if (
        loaded.conversation.blind &&
        loaded.columns.filter((one) => !one.removed && one !== column).length < 2
      ) {
        throw new Refusal("conflict", "A blind conversation needs two models to vote on.");
      }
      await db().transaction(async (tx) => {
        await tx.update(chatColumns).set({ removed: true }).where(eq(chatColumns.id, column.id));
        await recordAudit(tx, actor, { action: "chat.remove-model", object: { id } });
      });
      stopReplies(
        loaded,
        loaded.replies.filter((reply) => reply.columnId === column.id),
      );
      return { id };
    }),
  );
