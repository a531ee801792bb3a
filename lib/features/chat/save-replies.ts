import { setTimeout as sleep } from "node:timers/promises";
import { sql } from "drizzle-orm";
import { db } from "@/db/client";
import { isUnfinished } from "@/lib/core/chat/conversation";
import { reportDefect } from "@/lib/platform/log";
import type { LiveReply } from "./live-reply";
import { inRoom, rooms } from "./room";

const SAVE_EVERY_MS = 500;
const shared = globalThis as { milbenchChatSaving?: boolean };

/** One statement for any number of replies. A late write never undoes a final one. */
export async function saveReplies(replies: LiveReply[]): Promise<void> {
  if (replies.length === 0) return;
  const rows = JSON.stringify(replies.map(({ row }) => row));
  for (const reply of replies) reply.unsaved = false;
  try {
    await db().execute(sql`
      update chat_replies as stored
      set status = given.status, text = given.text, reasoning = given.reasoning, problem = given.problem,
        first_token_ms = given."firstTokenMs", tokens_per_second = given."tokensPerSecond"
      from jsonb_to_recordset(${rows}::text::jsonb) as given (
        id uuid, status text, text text, reasoning text, problem text, "firstTokenMs" real, "tokensPerSecond" real)
      where stored.id = given.id and stored.status in ('waiting', 'streaming')`);
  } catch (error) {
    for (const reply of replies) reply.unsaved = true;
    throw error;
  }
}

async function saveAll(): Promise<void> {
  const open = [...rooms.values()];
  await saveReplies(open.flatMap(({ live }) => [...live.values()]).filter(({ unsaved }) => unsaved));
  for (const { id, live } of open) {
    const settled = [...live].filter(([, reply]) => !reply.unsaved && !isUnfinished(reply.row));
    if (settled.length === 0) continue;
    void inRoom(id, async () => {
      for (const [replyId] of settled) live.delete(replyId);
    });
  }
}

/** Saves what arrives until no reply is live. While the database is away, replies wait in memory. */
export async function keepSaving(): Promise<void> {
  if (shared.milbenchChatSaving) return;
  shared.milbenchChatSaving = true;
  do {
    await sleep(SAVE_EVERY_MS, undefined, { ref: false });
    await saveAll().catch((error) => reportDefect("chat.save", error));
  } while ([...rooms.values()].some(({ live }) => live.size > 0));
  shared.milbenchChatSaving = false;
}
