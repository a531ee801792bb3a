import { eq } from "drizzle-orm";
import { z } from "zod";
import { db } from "@/db/client";
import { storable } from "@/db/rows";
import { chatReplies, conversations } from "@/db/schema/chat";
import { chatSettings, isUnfinished } from "@/lib/core/chat/conversation";
import { Refusal } from "@/lib/core/errors";
import { recordAudit } from "@/lib/platform/audit";
import { operation } from "@/lib/platform/operation";
import { dropReplies } from "./ask-models";
import { changeConversation, type Loaded, partOf } from "./find-conversation";
import type { Reply } from "./live-reply";
import { saveReplies } from "./save-replies";
import { byId, byReply } from "./schemas";
import { storableSettings } from "./start-conversation";

export const update = operation("chat:use")
  .route({
    method: "PATCH",
    path: "/conversations/{id}",
    summary: "Rename a conversation, share it for reading, or replace its settings",
  })
  .input(
    byId.extend({
      title: z.string().trim().min(1, "Enter a title.").max(200, "Use at most 200 characters.").optional(),
      shared: z.boolean().optional(),
      settings: chatSettings.optional(),
    }),
  )
  .output(byId)
  .handler(({ input: { id, title, shared, settings }, context: { actor } }) =>
    changeConversation(actor, id, ({ conversation }) =>
      db().transaction(async (tx) => {
        const changed = {
          title: storable(title ?? conversation.title),
          settings: settings && storableSettings(settings),
        };
        await tx
          .update(conversations)
          .set({ ...changed, shared })
          .where(eq(conversations.id, id));
        const action = shared === undefined ? "chat.update" : shared ? "chat.share" : "chat.unshare";
        await recordAudit(tx, actor, { action, object: { id } });
        return { id };
      }),
    ),
  );

export const remove = operation("chat:use")
  .route({ method: "DELETE", path: "/conversations/{id}", summary: "Delete a conversation" })
  .input(byId)
  .output(byId)
  .handler(({ input: { id }, context: { actor } }) =>
    changeConversation(actor, id, async (loaded) => {
      await db().transaction(async (tx) => {
        await tx.delete(conversations).where(eq(conversations.id, id));
        await recordAudit(tx, actor, { action: "chat.delete", object: { id } });
      });
      dropReplies(loaded, loaded.replies);
      return { id };
    }),
  );

/** A reply that has ended, after which only its stored row counts. */
export async function settledReply({ room, replies }: Loaded, replyId: string): Promise<Reply> {
  const reply = partOf(replies, replyId, "reply");
  if (isUnfinished(reply))
    throw new Refusal("conflict", "This reply is still being written. Wait, or stop it.");
  const live = room.live.get(reply.id);
  if (live) await saveReplies([live]);
  room.live.delete(reply.id);
  return reply;
}

export const note = operation("chat:use")
  .route({
    method: "PUT",
    path: "/conversations/{id}/replies/{replyId}/note",
    summary: "Write a note on a reply",
  })
  .input(byReply.extend({ note: z.string().trim().max(5000, "Use at most 5,000 characters.") }))
  .output(byId)
  .handler(({ input: { id, replyId, note: text }, context: { actor } }) =>
    changeConversation(actor, id, async (loaded) => {
      const reply = await settledReply(loaded, replyId);
      await db().transaction(async (tx) => {
        await tx
          .update(chatReplies)
          .set({ note: storable(text) })
          .where(eq(chatReplies.id, reply.id));
        await recordAudit(tx, actor, { action: "chat.note", object: { id } });
      });
      return { id };
    }),
  );
