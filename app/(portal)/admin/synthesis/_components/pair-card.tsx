"use client";

import { useState } from "react";
import { Badge } from "@/components/ui/badge";
import { Card } from "@/components/ui/card";
import { TextBlock } from "@/components/ui/text-block";
import type { Tone } from "@/components/ui/tone";
import { CATEGORY_LABELS } from "@/lib/core/synthesis/categories";
import { PAIR_STATES, type PairState, REASONS, REVIEWABLE_STATES } from "@/lib/core/synthesis/outcomes";
import type { ReviewedPair } from "@/lib/features/synthesis/schemas";
import { ReviewButtons } from "./review-buttons";

const TONES: Record<PairState, Tone> = {
  passed: "info",
  approved: "success",
  edited: "success",
  rejected: "danger",
  unsuitable: "warning",
  dropped: "neutral",
  error: "danger",
};

/** A pair beside its source. With `setId`, it can be reviewed. */
export function PairCard({ stored, setId }: { stored: ReviewedPair; setId?: string }) {
  const [pair, setPair] = useState(stored);
  const { category, state, question, answer, verdict, rejections, source } = pair;
  return (
    <article aria-label={`Pair ${pair.id}`}>
      <Card
        title={CATEGORY_LABELS[category]}
        description={
          source && [source.origin, source.page && `page ${source.page}`].filter(Boolean).join(", ")
        }
        actions={<Badge tone={TONES[state]}>{PAIR_STATES[state]}</Badge>}
      >
        <div className="grid items-start gap-5 lg:grid-cols-2">
          <div className="wrap-anywhere min-w-0 space-y-3 whitespace-pre-line">
            {question && <p className="font-medium text-strong">{question}</p>}
            {answer && <p className="text-strong">{answer}</p>}
            {verdict && <p className="text-muted">Judge: {verdict}</p>}
            {rejections.map(({ reason, detail, reply }, attempt) => (
              // biome-ignore lint/suspicious/noArrayIndexKey: an attempt is its place
              <details key={attempt} open={state === "unsuitable" && attempt === rejections.length - 1}>
                <summary className="cursor-pointer text-muted">
                  Attempt {attempt + 1}: {REASONS[reason].label}
                </summary>
                <p className="my-2">{detail}</p>
                {reply && <TextBlock>{reply}</TextBlock>}
              </details>
            ))}
            {setId && REVIEWABLE_STATES.includes(state) && (
              <ReviewButtons
                setId={setId}
                pair={pair}
                onChange={(change) => setPair({ ...pair, ...change })}
              />
            )}
          </div>
          <TextBlock>{source?.text ?? "Its document has been removed from the corpus."}</TextBlock>
        </div>
      </Card>
    </article>
  );
}
