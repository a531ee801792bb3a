import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { eventIterator } from "@orpc/server";
import type { Actor } from "@/lib/core/access/actor";
import {
  type ChatEvent,
  type ConversationView,
  chatEvent,
  type ReplyView,
} from "@/lib/core/chat/conversation";
import { changeOf } from "@/lib/core/chat/events";
import { revealQuestions } from "@/lib/features/datasets";
import { operation } from "@/lib/platform/operation";
import { findConversation, loadConversation } from "./find-conversation";
import { closeIfEmpty, inRoom, type Mailbox, type Room } from "./room";
import { byId } from "./schemas";
import { shown, viewOf } from "./view-conversation";

/** Tokens are sent in batches this far apart. A reply's first token and its end never wait. */
const BATCH_MS = 80;

async function* follow(actor: Actor, id: string, signal?: AbortSignal): AsyncGenerator<ChatEvent> {
  let waiting: { onlyUrgent: boolean; resume(): void } | undefined;
  let urgent = false;
  const mailbox: Mailbox = {
    stale: true,
    turns: [],
    replies: new Set(),
    wake(isUrgent) {
      urgent ||= isUrgent;
      if (isUrgent || !waiting?.onlyUrgent) waiting?.resume();
    },
  };
  const woken = (onlyUrgent: boolean) => new Promise<void>((resume) => (waiting = { onlyUrgent, resume }));
  signal?.addEventListener("abort", () => mailbox.wake(true));
  let joined: Room | undefined;
  let view: ConversationView | undefined;
  let sent = new Map<string, ReplyView>();

  try {
    while (!signal?.aborted) {
      urgent = false;
      if (mailbox.stale || !view) {
        view = await inRoom(id, async (room) => {
          joined = room;
          room.mailboxes.add(
            Object.assign(mailbox, { stale: false, title: undefined, turns: [], replies: new Set() }),
          );
          return viewOf(await loadConversation(actor, room));
        });
        sent = new Map(view.replies.map((reply) => [reply.id, reply]));
        yield { conversation: view, turns: [], replies: [] };
      } else if (mailbox.replies.size > 0) {
        // The right to a question can be withdrawn without a word to this room.
        if (view.fromQuestion) await findConversation(actor, id);
        const { blind } = view;
        // An event with nothing new would tell a blind reader which model is reasoning.
        const now = [...mailbox.replies]
          .map(({ row }) => shown(row, blind))
          .filter((reply) => !isDeepStrictEqual(reply, sent.get(reply.id)));
        const replies = now.map((reply) => changeOf(sent.get(reply.id), reply));
        for (const reply of now) sent.set(reply.id, reply);
        mailbox.replies.clear();
        const { title } = mailbox;
        mailbox.title = undefined;
        if (replies.length > 0) yield { title, turns: mailbox.turns.splice(0), replies };
        if (!urgent) await Promise.race([sleep(BATCH_MS), woken(true)]);
      } else await woken(false);
    }
  } finally {
    if (joined?.mailboxes.delete(mailbox)) closeIfEmpty(joined);
  }
}

export const watch = operation("chat:use", { recheckMs: 250 })
  .route({
    method: "GET",
    path: "/conversations/{id}/events",
    summary: "Follow a conversation: first all of it, then every model's tokens in one stream",
  })
  .input(byId)
  .output(eventIterator(chatEvent))
  .handler(async ({ input, context: { actor }, signal }) => {
    // Read once first, so that a refusal is the reply's status and not its first event.
    const { dataset } = await findConversation(actor, input.id);
    if (dataset) await revealQuestions(actor, dataset, "view", { through: "chat" });
    return follow(actor, input.id, signal);
  });
