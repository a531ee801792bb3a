import { Badge } from "@/components/ui/badge";
import { TextBlock } from "@/components/ui/text-block";
import type { GeneratedReply } from "@/lib/core/scoring/reply";
import { Fold } from "./fold";

export function Generations({ reply: { generations, verdict } }: { reply: GeneratedReply }) {
  return (
    <>
      {generations.map(({ text, reasoning, cutOff }, place) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a repeat has no identity but its place
        <div key={place} className="space-y-1.5">
          <p className="flex items-center gap-2 font-medium text-muted text-xs">
            Reply {generations.length > 1 && place + 1}
            {cutOff && <Badge tone="warning">Cut off at the token limit</Badge>}
          </p>
          {reasoning && (
            <Fold label="Reasoning">
              <TextBlock>{reasoning}</TextBlock>
            </Fold>
          )}
          {text ? <TextBlock>{text}</TextBlock> : <p className="text-muted">The model wrote nothing.</p>}
        </div>
      ))}
      {verdict && (
        <div className="space-y-1.5">
          <p className="font-medium text-muted text-xs">The judge's verdict</p>
          <TextBlock>{verdict}</TextBlock>
        </div>
      )}
    </>
  );
}
