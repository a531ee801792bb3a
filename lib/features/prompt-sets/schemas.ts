import { z } from "zod";
import { message } from "@/lib/features/chat/schemas";

const MAX_PROMPTS = 100;

export const promptSetFields = z.object({
  name: z.string().trim().min(1, "Enter a name.").max(120, "Use at most 120 characters."),
  prompts: z
    .array(message)
    .min(1, "Write at least one prompt.")
    .max(MAX_PROMPTS, `Use at most ${MAX_PROMPTS} prompts.`),
});

export const promptSet = promptSetFields.extend({ id: z.uuid(), maker: z.string(), own: z.boolean() });
export type PromptSet = z.infer<typeof promptSet>;
