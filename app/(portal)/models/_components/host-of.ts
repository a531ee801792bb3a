import { familyNames } from "@/lib/core/inference/describe-profile";
import type { ModelSummary } from "@/lib/features/models/schemas";

export function hostOf({ hosting, profile }: ModelSummary): string {
  if (hosting === "built-in") return "Built-in runner";
  return !profile || profile.family === "openai" ? "OpenAI-compatible" : familyNames[profile.family];
}
