import { and, desc, eq, exists, ilike, or, type SQL, sql } from "drizzle-orm";
import { z } from "zod";
import { db } from "@/db/client";
import { ordered } from "@/db/listing";
import { containing } from "@/db/rows";
import { chatColumns, chatReplies, chatTurns, conversations } from "@/db/schema/chat";
import { datasets } from "@/db/schema/datasets";
import { listQuery, ROWS_A_PAGE } from "@/lib/core/listing";
import { operation } from "@/lib/platform/operation";
import { ownedBy, questionAllows } from "./find-conversation";
import { CONVERSATION_SORTS, conversationSummary } from "./schemas";

const COLUMNS = { started: conversations.createdAt, title: sql`lower(${conversations.title})` };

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
    listQuery(CONVERSATION_SORTS)
      .omit({ search: true })
      .extend({
        text: z.string().trim().max(500).default("").describe("Found in a title, message, reply or note"),
      })
      .prefault({}),
  )
  .output(
    z.object({
      conversations: z.array(conversationSummary),
      more: z.boolean(),
      total: z.int().describe("0 past the last page"),
    }),
  )
  .handler(async ({ input: { text, sort, page }, context: { actor } }) => {
    const names = db()
      .select({ name: chatColumns.modelName })
      .from(chatColumns)
      .where(and(eq(chatColumns.conversationId, conversations.id), eq(conversations.blind, false)))
      .orderBy(chatColumns.position);
    const rows = await db()
      .select({
        row: conversations,
        closeHold: datasets.closeHold,
        models: sql<string[]>`array${names}`,
        // Counted here, since a second query would search every reply again.
        total: sql`count(*) over ()`.mapWith(Number),
      })
      .from(conversations)
      .leftJoin(datasets, eq(datasets.id, conversations.datasetId))
      .where(and(ownedBy(actor), questionAllows(actor), text ? mentions(text) : undefined))
      .orderBy(ordered(sort, COLUMNS), desc(conversations.createdAt), conversations.id)
      .limit(ROWS_A_PAGE)
      .offset((page - 1) * ROWS_A_PAGE);
    const total = rows[0]?.total ?? 0;
    return {
      conversations: rows.map(({ row, closeHold, models }) => ({
        ...row,
        createdAt: row.createdAt.toISOString(),
        closeHold: closeHold ?? false,
        models,
      })),
      more: total > page * ROWS_A_PAGE,
      total,
    };
  });
