import { z } from "zod";
import { db } from "@/db/client";
import { type Actor, can } from "@/lib/core/access/actor";
import { blindName, withoutTells } from "@/lib/core/chat/blind";
import { type ConversationView, conversationView, type ReplyView } from "@/lib/core/chat/conversation";
import { toMarkdown } from "@/lib/core/chat/markdown-export";
import { revealQuestions } from "@/lib/features/datasets";
import { exportMarking } from "@/lib/features/settings";
import { recordAudit } from "@/lib/platform/audit";
import { operation } from "@/lib/platform/operation";
import { Download, download } from "@/lib/platform/transfer";
import { type Loaded, loadConversation } from "./find-conversation";
import { inRoom } from "./room";
import { byId } from "./schemas";

export const shown = (reply: ReplyView, blind: boolean) => (blind ? withoutTells(reply) : reply);

/** All that leaves the server passes through here or `shown`, and then through the schema. */
export function viewOf(loaded: Loaded): ConversationView {
  const { actor, conversation, dataset, own, mayExport, columns, turns, replies } = loaded;
  const { blind } = conversation;
  return {
    ...conversation,
    own,
    mayExport,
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
    const name = `conversation-${id.slice(0, 8)}.${format}`;
    return new Download({ name, type: format === "md" ? "text/markdown" : "application/json" }, content());
  });
