import { setTimeout as sleep } from "node:timers/promises";
import { eventIterator } from "@orpc/server";
import { z } from "zod";
import { db } from "@/db/client";
import { type Actor, can } from "@/lib/core/access/actor";
import { blindName, withoutTells } from "@/lib/core/chat/blind";
import {
  type ChatEvent,
  type ConversationView,
  chatEvent,
  conversationView,
  type ReplyView,
} from "@/lib/core/chat/conversation";
import { changeOf } from "@/lib/core/chat/events";
import { toMarkdown } from "@/lib/core/chat/markdown-export";
import { revealQuestions } from "@/lib/features/datasets";
import { exportMarking, markedFileName } from "@/lib/features/settings";
import { recordAudit } from "@/lib/platform/audit";
import { operation } from "@/lib/platform/operation";
import { Download, download } from "@/lib/platform/transfer";
import { findConversation, type Loaded, loadConversation } from "./find-conversation";
import { closeIfEmpty, inRoom, type Mailbox, type Room } from "./room";
import { byId } from "./schemas";

/** Tokens are sent in batches this far apart. A reply's first token and its end never wait. */
const BATCH_MS = 80;

const shown = (reply: ReplyView, blind: boolean) => (blind ? withoutTells(reply) : reply);

/** All that leaves the server passes through here or `shown`, and then through the schema. */
function viewOf({ actor, conversation, dataset, own, columns, turns, replies }: Loaded): ConversationView {
  const { blind } = conversation;
  return {
    ...conversation,
    own,
    fromQuestion: dataset !== null,
    closeHold: dataset?.closeHold ?? false,
    mayVote: own && !dataset && can(actor, "chat:vote"),
    columns: columns.map(({ id, position, modelId, modelName, removed }) =>
      blind
        ? { id, removed, name: blindName(position), modelId: null }
        : { id, removed, name: modelName, modelId },
    ),
    turns,
    replies: replies.map((reply) => shown(reply, blind)),
  };
}

async function reveal(actor: Actor, id: string, way: "view" | "export"): Promise<ConversationView> {
  const loaded = await inRoom(id, (room) => loadConversation(actor, room));
  if (loaded.dataset) await revealQuestions(actor, loaded.dataset, way, { through: "chat" });
  return conversationView.parse(viewOf(loaded));
}

export const get = operation("chat:use")
  .route({ method: "GET", path: "/conversations/{id}", summary: "Read a conversation" })
  .input(byId)
  .output(conversationView)
  .handler(({ input, context }) => reveal(context.actor, input.id, "view"));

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
        const now = [...mailbox.replies].map(({ row }) => shown(row, blind));
        const replies = now.map((reply) => changeOf(sent.get(reply.id), reply));
        for (const reply of now) sent.set(reply.id, reply);
        mailbox.replies.clear();
        const { title } = mailbox;
        mailbox.title = undefined;
        yield { title, turns: mailbox.turns.splice(0), replies };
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

export const exportConversation = operation("chat:use")
  .route({ method: "GET", path: "/conversations/{id}/export", summary: "Download a conversation" })
  .input(byId.extend({ format: z.enum(["md", "json"]).default("md") }))
  .output(download)
  .handler(async ({ input: { id, format }, context: { actor } }) => {
    const [view, marking] = await Promise.all([reveal(actor, id, "export"), exportMarking()]);
    await recordAudit(db(), actor, { action: "chat.export", object: { id }, details: { format } });
    async function* content() {
      yield format === "md"
        ? toMarkdown(view, marking)
        : `${JSON.stringify({ marking, ...view }, null, 2)}\n`;
    }
    const name = markedFileName(`conversation-${id.slice(0, 8)}.${format}`, marking);
    return new Download({ name, type: format === "md" ? "text/markdown" : "application/json" }, content());
  });
