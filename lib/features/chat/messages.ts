import { randomUUID } from "node:crypto";
import { and, eq, gte } from "drizzle-orm";
import { z } from "zod";
import { db } from "@/db/client";
import { storable } from "@/db/rows";
import { chatReplies, chatTurns, conversations } from "@/db/schema/chat";
import { isUnfinished, MAX_TURNS } from "@/lib/core/chat/conversation";
import { Refusal } from "@/lib/core/errors";
import { requireClearance } from "@/lib/features/models";
import { recordAudit } from "@/lib/platform/audit";
import { operation } from "@/lib/platform/operation";
import { addReplies, askModels, dropReplies, findTargets, stopReplies } from "./ask-models";
import { changeConversation, type Loaded, partOf } from "./find-conversation";
import { tell } from "./room";
import { saveReplies } from "./save-replies";
import { byId, byReply, message } from "./schemas";
import { UNTITLED } from "./start-conversation";

const TITLE_LENGTH = 80;
const sent = z.object({ turnId: z.uuid() });

const titleOf = (text: string) => storable(text.trim().replace(/\s+/g, " ").slice(0, TITLE_LENGTH));

/** Puts a message at this place and asks every model. It replaces what was there and, outside a grid, all after it. */
async function putMessage(loaded: Loaded, position: number, typed: string) {
  const { actor, conversation, dataset } = loaded;
  const { id, grid, title, settings } = conversation;
  const columns = loaded.columns.filter(({ removed }) => !removed);
  if (columns.length === 0) throw new Refusal("conflict", "Add a model first.");
  if (position >= MAX_TURNS) {
    throw new Refusal("too_large", `A conversation holds ${MAX_TURNS} messages. Start a new one.`);
  }
  const finding = findTargets(loaded, columns);
  // Awaited after the transaction, beside which it runs.
  finding.catch(() => {});
  if (dataset?.closeHold) await requireClearance((await finding).usable, []);
  const turn = { id: randomUUID(), conversationId: id, position, text: storable(typed), vote: null };
  const dropped = loaded.turns.slice(position, grid ? position + 1 : undefined);
  const retitled = position === 0 && (title === UNTITLED || title === titleOf(dropped[0]?.text ?? ""));
  const added = await db().transaction(async (tx) => {
    const replaced = and(eq(chatTurns.conversationId, id), (grid ? eq : gte)(chatTurns.position, position));
    if (dropped.length > 0) await tx.delete(chatTurns).where(replaced);
    await tx.insert(chatTurns).values(turn);
    const [replies] = await Promise.all([
      addReplies(tx, settings.system, [turn], columns),
      recordAudit(tx, actor, { action: dropped.length ? "chat.edit" : "chat.send", object: { id } }),
      retitled &&
        tx
          .update(conversations)
          .set({ title: titleOf(typed) })
          .where(eq(conversations.id, id)),
    ]);
    return replies;
  });
  dropReplies(
    loaded,
    loaded.replies.filter(({ turnId }) => dropped.some((one) => one.id === turnId)),
  );
  const targets = await finding;
  if (dropped.length === 0) tell(loaded.room, { turn, title: retitled ? titleOf(typed) : undefined }, false);
  askModels({ ...loaded, turns: [...loaded.turns.slice(0, position), turn] }, added, targets);
  return { turnId: turn.id };
}

export const send = operation("chat:use")
  .route({ method: "POST", path: "/conversations/{id}/turns", summary: "Send a message to every model" })
  .input(byId.extend({ text: message }))
  .output(sent)
  .handler(({ input: { id, text }, context: { actor } }) => {
    const append = (loaded: Loaded) => putMessage(loaded, loaded.turns.length, text);
    return changeConversation(actor, id, append, { tellsViews: true });
  });

export const edit = operation("chat:use")
  .route({
    method: "PUT",
    path: "/conversations/{id}/turns/{turnId}",
    summary: "Change a message and send it again, dropping what followed it",
  })
  .input(byId.extend({ turnId: z.uuid(), text: message }))
  .output(sent)
  .handler(({ input: { id, turnId, text }, context: { actor } }) =>
    changeConversation(actor, id, async (loaded) => {
      const { position } = partOf(loaded.turns, turnId, "message");
      return putMessage(loaded, position, text);
    }),
  );

export const regenerate = operation("chat:use")
  .route({
    method: "POST",
    path: "/conversations/{id}/replies/{replyId}/regenerate",
    summary: "Ask one model again, in place of its reply",
  })
  .input(byReply)
  .output(byId)
  .handler(({ input: { id, replyId }, context: { actor } }) =>
    changeConversation(actor, id, async (loaded) => {
      const { conversation, turns } = loaded;
      const old = partOf(loaded.replies, replyId, "reply");
      const turn = partOf(turns, old.turnId, "message");
      const column = partOf(
        loaded.columns.filter(({ removed }) => !removed),
        old.columnId,
        "model",
      );
      if (turn.vote && old.status === "done") {
        throw new Refusal("conflict", "This reply has been voted on, so it stays as it is.");
      }
      const laterTurns = new Set(turns.slice(turn.position + 1).map((one) => one.id));
      const later = loaded.replies.filter((one) => one.columnId === column.id && laterTurns.has(one.turnId));
      if (
        !conversation.grid &&
        later.some((one) => isUnfinished(one) || (one.text && one.status !== "failed"))
      ) {
        throw new Refusal("conflict", "Later replies build on this one. Edit its message instead.");
      }
      const targets = await findTargets(loaded, [column]);
      const added = await db().transaction(async (tx) => {
        await tx.delete(chatReplies).where(eq(chatReplies.id, old.id));
        await recordAudit(tx, actor, { action: "chat.regenerate", object: { id } });
        return addReplies(tx, conversation.settings.system, [turn], [column]);
      });
      dropReplies(loaded, [old]);
      askModels(loaded, added, targets);
      return { id };
    }),
  );

export const stop = operation("chat:use")
  .route({ method: "POST", path: "/conversations/{id}/stop", summary: "Stop one reply, or all of them" })
  .input(byId.extend({ replyId: z.uuid().optional() }))
  .output(byId)
  .handler(({ input: { id, replyId }, context: { actor } }) =>
    changeConversation(actor, id, async (loaded) => {
      await saveReplies(
        stopReplies(loaded, replyId ? [partOf(loaded.replies, replyId, "reply")] : loaded.replies),
      );
      await recordAudit(db(), actor, { action: "chat.stop", object: { id } });
      return { id };
    }),
  );
