import { z } from "zod";
import { MAX_MESSAGE_LENGTH, MAX_MODELS } from "@/lib/core/chat/conversation";

export const byId = z.object({ id: z.uuid() });
export const byReply = byId.extend({ replyId: z.uuid() });

export const longText = z.string().max(MAX_MESSAGE_LENGTH, "Use at most 200,000 characters.");
export const message = longText.regex(/\S/, "Write a message.");

export const modelIds = z
  .array(z.uuid())
  .min(1, "Choose at least one model.")
  .max(MAX_MODELS, `Choose at most ${MAX_MODELS} models.`)
  .refine((ids) => new Set(ids).size === ids.length, "Choose each model once.");

export const chatModel = z.object({
  id: z.uuid(),
  name: z.string(),
  kind: z.enum(["base", "fine-tuned"]),
  /** "on_demand" is a built-in model, which is loaded for its first message. */
  state: z.enum(["running", "on_demand", "away"]),
});
export type ChatModel = z.infer<typeof chatModel>;

export const conversationSummary = z.object({
  id: z.uuid(),
  title: z.string(),
  createdAt: z.iso.datetime(),
  blind: z.boolean(),
  grid: z.boolean(),
  shared: z.boolean(),
  closeHold: z.boolean(),
  /** Empty while it is blind. */
  models: z.array(z.string()),
});
export type ConversationSummary = z.infer<typeof conversationSummary>;

export const CONVERSATION_SORTS = ["-started", "title"];
