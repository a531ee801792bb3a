import { TextBlock } from "@/components/ui/text-block";
import type { Prompt } from "@/lib/core/inference/model";

/** Spaces and line breaks at a token's ends change its meaning, so they are drawn. */
export function visibleToken(token: string): string {
  return (
    token.replaceAll(" ", "␣").replaceAll("\n", "↵").replaceAll("\r", "␍").replaceAll("\t", "⇥") || "(empty)"
  );
}

/** Exactly what a model is sent, and the texts whose likelihood is scored after it. */
export function PromptView({ prompt, continuations }: { prompt: Prompt; continuations?: string[] | null }) {
  const parts = typeof prompt === "string" ? [{ role: null, content: prompt }] : prompt;
  return (
    <div className="space-y-2">
      {parts.map(({ role, content }, place) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a message has no identity but its place
        <div key={place}>
          {role && <p className="mb-1 font-medium text-muted text-xs capitalize">{role}</p>}
          <TextBlock>{content}</TextBlock>
        </div>
      ))}
      {continuations && (
        <div>
          <p className="mb-1 font-medium text-muted text-xs">Each of these is scored after the prompt</p>
          <TextBlock>{continuations.map((text) => text.replace(/^\s+/, visibleToken)).join("\n")}</TextBlock>
        </div>
      )}
    </div>
  );
}
