import { boolean, index, integer, pgTable, real, text, unique, uuid } from "drizzle-orm/pg-core";
import { createdAt, jsonText, moment, randomId } from "@/db/columns";
import type { ChatSettings, ReplyStatus, VoteOutcome } from "@/lib/core/chat/conversation";
import type { PreferencePair } from "@/lib/core/chat/history";
import { users } from "./accounts";
import { datasets } from "./datasets";
import { models } from "./models";

export const conversations = pgTable(
  "conversations",
  {
    id: randomId(),
    /** Null for the operator. */
    ownerId: uuid().references(() => users.id),
    title: text().notNull(),
    settings: jsonText<ChatSettings>().notNull(),
    /** Whether the models' names are hidden. The first vote ends it. */
    blind: boolean().notNull().default(false),
    /** A replayed prompt set: each message is asked by itself, with no history. */
    grid: boolean().notNull().default(false),
    shared: boolean().notNull().default(false),
    /** Set when it was opened from a question, which is then its draft. It follows that dataset's marking. */
    datasetId: uuid().references(() => datasets.id, { onDelete: "cascade" }),
    draft: text().notNull().default(""),
    createdAt: createdAt(),
  },
  (table) => [index().on(table.ownerId, table.createdAt)],
);

const ofConversation = () =>
  uuid()
    .notNull()
    .references(() => conversations.id, { onDelete: "cascade" });

export const chatColumns = pgTable(
  "chat_columns",
  {
    id: randomId(),
    conversationId: ofConversation(),
    position: integer().notNull(),
    modelId: uuid().references(() => models.id, { onDelete: "set null" }),
    modelName: text().notNull(),
    /** It gets no more messages, and keeps its replies. */
    removed: boolean().notNull().default(false),
  },
  (table) => [unique().on(table.conversationId, table.position)],
);

export const chatTurns = pgTable(
  "chat_turns",
  {
    id: randomId(),
    conversationId: ofConversation(),
    position: integer().notNull(),
    text: text().notNull(),
    vote: jsonText<{ outcome: VoteOutcome; replyId: string | null }>(),
  },
  (table) => [unique().on(table.conversationId, table.position)],
);

export const chatReplies = pgTable(
  "chat_replies",
  {
    id: randomId(),
    turnId: uuid()
      .notNull()
      .references(() => chatTurns.id, { onDelete: "cascade" }),
    columnId: uuid()
      .notNull()
      .references(() => chatColumns.id, { onDelete: "cascade" }),
    /** The system prompt that it was written under. */
    system: text().notNull(),
    status: text().$type<ReplyStatus>().notNull(),
    text: text().notNull(),
    reasoning: text().notNull(),
    problem: text(),
    firstTokenMs: real(),
    tokensPerSecond: real(),
    note: text().notNull(),
    correction: text().notNull(),
  },
  (table) => [unique().on(table.turnId, table.columnId), index().on(table.columnId)],
);

/** Holds no text and outlives its conversation, so that nobody can take back a vote after seeing the names. */
export const votes = pgTable("votes", {
  id: randomId(),
  voterId: uuid().references(() => users.id),
  blind: boolean().notNull(),
  outcome: text().$type<VoteOutcome>().notNull(),
  modelIds: uuid().array().notNull(),
  winnerId: uuid(),
  createdAt: createdAt(),
});

/** What a vote or a correction gives to trainers. It goes when its rejected reply does. */
export const preferencePairs = pgTable(
  "preference_pairs",
  {
    id: integer().primaryKey().generatedAlwaysAsIdentity(),
    rejectedId: uuid()
      .notNull()
      .references(() => chatReplies.id, { onDelete: "cascade" }),
    source: text().$type<"vote" | "correction">().notNull(),
    pair: jsonText<PreferencePair>().notNull(),
  },
  (table) => [unique().on(table.rejectedId, table.source)],
);

export const chatPromptSets = pgTable("chat_prompt_sets", {
  id: randomId(),
  name: text().notNull(),
  prompts: jsonText<string[]>().notNull(),
  makerId: uuid().references(() => users.id),
  createdAt: createdAt(),
});

/** How much of a server evaluations may use while people chat with it. */
export const serverShares = pgTable("server_shares", {
  url: text().primaryKey(),
  share: real().notNull(),
  until: moment().notNull(),
});
