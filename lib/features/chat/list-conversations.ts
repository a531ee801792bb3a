import { and, desc, eq, exists, ilike, or, type SQL, sql } from "drizzle-orm";
import { z } from "zod";
import { db } from "@/db/client";
import { containing } from "@/db/rows";
import { chatColumns, chatReplies, chatTurns, conversations } from "@/db/schema/chat";
import { datasets } from "@/db/schema/datasets";
import { operation } from "@/lib/platform/operation";
import { ownedBy, questionAllows } from "./find-conversation";
import { conversationSummary } from "./schemas";

const PAGE_SIZE = 25;

/** Never looks at names or reasoning, so that a search cannot unmask a blind conversation. */
function mentions(text: string): SQL | undefined {
  const pattern = containing(text);
  const found = [chatTurns.text, chatReplies.text, chatReplies.note].map((field) => ilike(field, pattern));
  const inTurns = db()
    .select({ id: chatTurns.id })
    .from(chatTurns)
    .leftJoin(chatReplies, eq(chatReplies.turnId, chatTurns.id))
    .where(and(eq(chatTurns.conversationId, conversations.id), or(...found)));
  return or(ilike(conversations.title, pattern), exists(inTurns));
}

export const list = operation("chat:use")
  .route({
    method: "GET",
    path: "/conversations",
    summary: "List or search your conversations, newest first",
  })
  .input(
    z
      .object({
        text: z.string().trim().max(500).default("").describe("Found in a title, message, reply or note"),
        page: z.int().min(1).max(1_000_000).default(1),
      })
      .prefault({}),
  )
  .output(z.object({ conversations: z.array(conversationSummary), more: z.boolean() }))
  .handler(async ({ input: { text, page }, context: { actor } }) => {
    const names = db()
      .select({ name: chatColumns.modelName })
      .from(chatColumns)
      .where(and(eq(chatColumns.conversationId, conversations.id), eq(conversations.blind, false)))
      .orderBy(chatColumns.position);
    const rows = await db()
      .select({ row: conversations, closeHold: datasets.closeHold, models: sql<string[]>`array${names}` })
      .from(conversations)
      .leftJoin(datasets, eq(datasets.id, conversations.datasetId))
      .where(and(ownedBy(actor), questionAllows(actor), text ? mentions(text) : undefined))
      .orderBy(desc(conversations.createdAt), conversations.id)
      .limit(PAGE_SIZE + 1)
      .offset((page - 1) * PAGE_SIZE);
    return {
      conversations: rows.slice(0, PAGE_SIZE).map(({ row, closeHold, models }) => ({
        ...row,
        createdAt: row.createdAt.toISOString(),
        closeHold: closeHold ?? false,
        models,
      })),
      more: rows.length > PAGE_SIZE,
    };
  });
