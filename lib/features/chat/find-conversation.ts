import { and, eq, getTableColumns, isNull, or, type SQL, sql } from "drizzle-orm";
import { db } from "@/db/client";
import { chatColumns, chatReplies, chatTurns, conversations } from "@/db/schema/chat";
import { datasets } from "@/db/schema/datasets";
import { type Actor, can, userIdOf } from "@/lib/core/access/actor";
import { isUnfinished } from "@/lib/core/chat/conversation";
import { Refusal } from "@/lib/core/errors";
import { hasDatasetRight } from "@/lib/features/datasets";
import type { Reply } from "./live-reply";
import { inRoom, type Room, tell } from "./room";

export type Column = typeof chatColumns.$inferSelect;

export function ownedBy(actor: Actor): SQL {
  return actor.kind === "user" ? eq(conversations.ownerId, actor.id) : isNull(conversations.ownerId);
}

/** A conversation about a question is open only to those who may see that question now. Joins `datasets`. */
export function questionAllows(actor: Actor): SQL | undefined {
  const mayRead = can(actor, "answers:view") ? hasDatasetRight(actor, "questions") : sql`false`;
  return or(isNull(conversations.datasetId), mayRead);
}

export async function findConversation(actor: Actor, id: string) {
  const reachable = or(ownedBy(actor), eq(conversations.shared, true));
  const mayExport = sql`(${conversations.datasetId} is null or ${hasDatasetRight(actor, "export")})`;
  const [found] = await db()
    .select({ conversation: conversations, dataset: datasets, mayExport: mayExport.mapWith(Boolean) })
    .from(conversations)
    .leftJoin(datasets, eq(datasets.id, conversations.datasetId))
    .where(and(eq(conversations.id, id), reachable, questionAllows(actor)));
  if (!found) throw new Refusal("not_found", "No conversation with this id is yours or shared with you.");
  return { ...found, own: found.conversation.ownerId === userIdOf(actor) };
}

/** A reply that is unfinished and not live was being written when the web server stopped. */
function asItStands(stored: Reply, room: Room): Reply {
  const live = room.live.get(stored.id);
  if (live) return live.row;
  return isUnfinished(stored) ? { ...stored, status: "interrupted" } : stored;
}

/** A whole conversation as it stands. Call it inside `inRoom`. */
export async function loadConversation(actor: Actor, room: Room) {
  const { id } = room;
  const [found, columns, turns, replies] = await Promise.all([
    findConversation(actor, id),
    db().select().from(chatColumns).where(eq(chatColumns.conversationId, id)).orderBy(chatColumns.position),
    db().select().from(chatTurns).where(eq(chatTurns.conversationId, id)).orderBy(chatTurns.position),
    db()
      .select(getTableColumns(chatReplies))
      .from(chatReplies)
      .innerJoin(chatTurns, eq(chatTurns.id, chatReplies.turnId))
      .where(eq(chatTurns.conversationId, id))
      .orderBy(chatTurns.position, chatReplies.id),
  ]);
  return { ...found, actor, room, columns, turns, replies: replies.map((reply) => asItStands(reply, room)) };
}

export type Loaded = Awaited<ReturnType<typeof loadConversation>>;

/** The one way to change a conversation. Its open views read it again, unless `change` tells them itself. */
export function changeConversation<Result>(
  actor: Actor,
  id: string,
  change: (loaded: Loaded) => Promise<Result>,
  { tellsViews = false } = {},
): Promise<Result> {
  return inRoom(id, async (room) => {
    const loaded = await loadConversation(actor, room);
    if (!loaded.own) throw new Refusal("forbidden", "This conversation is shared for reading only.");
    const result = await change(loaded);
    if (!tellsViews) tell(room, { stale: true });
    return result;
  });
}

export function partOf<Part extends { id: string }>(parts: Part[], id: string, kind: string): Part {
  const part = parts.find((one) => one.id === id.toLowerCase());
  if (!part) throw new Refusal("not_found", `This conversation has no such ${kind}. Load the page again.`);
  return part;
}
