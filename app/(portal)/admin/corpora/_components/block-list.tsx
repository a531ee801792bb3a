import { Badge } from "@/components/ui/badge";
import type { DocumentView } from "@/lib/features/corpus/schemas";
import { REMOVAL_LABELS } from "./wording";

/** The cleaned text, with what was removed in its place and the reason beside it. */
export function BlockList({ document: { blocks, pages } }: { document: DocumentView }) {
  return (
    <div className="space-y-2">
      {blocks.map(({ text, page, level, removed }, place) => {
        const before = blocks[place - 1];
        const turned = before?.page !== page;
        return (
          // biome-ignore lint/suspicious/noArrayIndexKey: a block is its place
          <div key={place} className="grid gap-x-4 md:grid-cols-[4rem_minmax(0,48rem)_12rem]">
            <span className="text-muted text-xs leading-5">{pages && turned && `Page ${page}`}</span>
            {removed ? (
              <del className="wrap-anywhere whitespace-pre-line rounded bg-bad-soft px-2 py-0.5 text-muted no-underline">
                {text}
              </del>
            ) : (
              <p className={`wrap-anywhere ${level ? "font-semibold text-strong" : ""}`}>{text}</p>
            )}
            <span>
              {removed && (turned || before?.removed !== removed) && (
                <Badge tone="danger">Removed: {REMOVAL_LABELS[removed].toLowerCase()}</Badge>
              )}
            </span>
          </div>
        );
      })}
    </div>
  );
}
