import type { RetrievedPassage } from "@/lib/core/harness/retrieval";
import { counted } from "@/lib/core/text/numbers";
import { Fold } from "./fold";

export function Passages({ passages }: { passages: RetrievedPassage[] }) {
  if (passages.length === 0)
    return <p className="py-1 text-muted text-xs">No passage matched this question.</p>;
  return (
    <Fold label={`${counted(passages.length, "passage")} retrieved`}>
      <ol className="mb-2 space-y-3">
        {passages.map(({ source, text }, place) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: a passage is its rank
          <li key={place} className="wrap-anywhere border-l-2 pl-3">
            <p className="font-medium text-strong text-xs">{source}</p>
            <p className="whitespace-pre-line">{text}</p>
          </li>
        ))}
      </ol>
    </Fold>
  );
}
