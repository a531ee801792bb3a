import { Badge } from "@/components/ui/badge";
import { Callout } from "@/components/ui/callout";
import { Card } from "@/components/ui/card";
import { GROUNDS } from "@/lib/core/review/decisions";
import type { ReviewItem, ReviewQueue } from "@/lib/features/review/schemas";
import { DecisionButtons } from "./decision-buttons";
import { QuestionView } from "./question-view";
import { KINDS } from "./wording";

const DECIDED = { change: "To be changed", retire: "To be retired", fine: "Found fine" };

export function Reasons({ reasons }: Pick<ReviewItem, "reasons">) {
  return reasons.map(({ kind, text }) => (
    <div key={kind} className="space-y-1">
      <Badge tone="warning">{KINDS[kind].label}</Badge>
      <p className="wrap-anywhere">{text}</p>
    </div>
  ));
}

export function ReviewCard({ queue, item }: { queue: ReviewQueue; item: ReviewItem }) {
  const { question, decision, index } = item;
  const title = index === null ? "A question that has left the data" : `Question ${index + 1}`;
  return (
    <Card>
      <article aria-label={title} className="grid gap-x-10 gap-y-4 md:grid-cols-[3fr_2fr]">
        <div className="min-w-0 space-y-2.5">
          <h2 className="text-muted text-xs">{title}</h2>
          {question ? (
            <QuestionView question={question} votes={item.votes} />
          ) : (
            <p>The task does not ask this row.</p>
          )}
          {decision?.changed && (
            <section aria-label="After the change" className="space-y-2.5 border-t pt-3">
              <h3 className="text-muted text-xs">After the change</h3>
              <QuestionView question={decision.changed} />
            </section>
          )}
        </div>
        <div className="min-w-0 space-y-3">
          <Reasons reasons={item.reasons} />
          {decision && (
            <Callout
              tone={decision.outdated ? "warning" : "neutral"}
              title={decision.outdated ? "Outdated" : DECIDED[decision.action]}
            >
              {decision.outdated && "The row has changed since. "}
              {decision.why && `${GROUNDS[decision.why]}. `}Decided by {decision.reviewer}.
            </Callout>
          )}
          {queue.mayChange && (
            <DecisionButtons name={queue.task.name} version={queue.dataset.version} item={item} />
          )}
        </div>
      </article>
    </Card>
  );
}
