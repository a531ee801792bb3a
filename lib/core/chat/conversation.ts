import { z } from "zod";

export const MAX_MODELS = 10;
export const MAX_TURNS = 200;
export const MAX_MESSAGE_LENGTH = 200_000;

export const chatSettings = z.object({
  system: z.string().max(20_000, "Use at most 20,000 characters.").default(""),
  temperature: z.number().min(0, "Use 0 to 2.").max(2, "Use 0 to 2.").default(0.7),
  maxTokens: z.int().min(1, "Use 1 to 32,768.").max(32_768, "Use 1 to 32,768.").default(1024),
  plain: z.boolean().default(false).describe("Send a plain transcript, even to a model with a chat template"),
});
export type ChatSettings = z.infer<typeof chatSettings>;

export const voteOutcome = z.enum(["best", "tie", "all_bad"]);
export type VoteOutcome = z.infer<typeof voteOutcome>;

export const replyView = z.object({
  id: z.uuid(),
  turnId: z.uuid(),
  columnId: z.uuid(),
  status: z.enum(["waiting", "streaming", "done", "stopped", "interrupted", "failed"]),
  text: z.string(),
  reasoning: z.string(),
  /** Why it failed or was cut off. */
  problem: z.string().nullable(),
  firstTokenMs: z.number().nullable(),
  tokensPerSecond: z.number().nullable(),
  note: z.string(),
  correction: z.string(),
});
export type ReplyView = z.infer<typeof replyView>;
export type ReplyStatus = ReplyView["status"];

export const isUnfinished = ({ status }: Pick<ReplyView, "status">) =>
  status === "waiting" || status === "streaming";

const turnView = z.object({
  id: z.uuid(),
  text: z.string(),
  vote: z.object({ outcome: voteOutcome, replyId: z.uuid().nullable() }).nullable(),
});
export type TurnView = z.infer<typeof turnView>;

export const conversationView = z.object({
  id: z.uuid(),
  title: z.string(),
  settings: chatSettings,
  blind: z.boolean(),
  grid: z.boolean(),
  shared: z.boolean(),
  own: z.boolean(),
  fromQuestion: z.boolean(),
  closeHold: z.boolean(),
  mayVote: z.boolean(),
  mayExport: z.boolean(),
  draft: z.string(),
  /** While it is blind, a name is a letter and `modelId` is null. */
  columns: z.array(
    z.object({ id: z.uuid(), name: z.string(), modelId: z.uuid().nullable(), removed: z.boolean() }),
  ),
  turns: z.array(turnView),
  replies: z.array(replyView),
});
export type ConversationView = z.infer<typeof conversationView>;

export const chatEvent = z.object({
  conversation: conversationView.optional().describe("Replaces all that came before"),
  title: z.string().optional(),
  turns: z.array(turnView).default([]).describe("New turns"),
  replies: z
    .array(replyView.extend({ textFrom: z.int(), reasoningFrom: z.int() }))
    .default([])
    .describe("New or changed replies. Keep the first `textFrom` UTF-16 units of the text, and add this one"),
});
export type ChatEvent = z.infer<typeof chatEvent>;
