import { PromptView } from "@/components/scores/prompt-view";
import { Badge } from "@/components/ui/badge";
import { Callout } from "@/components/ui/callout";
import { Card } from "@/components/ui/card";
import { Facts } from "@/components/ui/facts";
import { formatScore, isShare, metricLabel } from "@/lib/core/scoring/display";
import type { AuditedAnswer } from "@/lib/features/answers/schemas";
import { STATE_LOOKS } from "./answer-states";
import { Fold } from "./fold";
import { Generations } from "./generations";
import { ChoiceLikelihoods, TopTokens } from "./probabilities";

/** A label with the option that it stands for, such as "B · the brigade". */
function withOption({ choices, options }: AuditedAnswer, text: string): string {
  const option = options?.[choices?.indexOf(text) ?? -1];
  return option && option !== text ? `${text.trim()} · ${option}` : text;
}

export function AnswerCard({ answer, shots }: { answer: AuditedAnswer; shots: number }) {
  const { label, tone, icon } = STATE_LOOKS[answer.state];
  const { reply, shotsUsed } = answer;
  const measured =
    answer.state === "scored" ? Object.entries(answer.metrics).filter(([metric]) => isShare(metric)) : [];
  return (
    <Card className="break-inside-avoid">
      <article
        aria-label={`Question ${answer.index + 1}`}
        className="grid gap-x-10 gap-y-4 md:grid-cols-[3fr_2fr]"
      >
        <div className="min-w-0 space-y-3">
          <div className="flex flex-wrap items-center gap-2 text-muted text-xs">
            <Badge tone={tone} icon={icon}>
              {label}
            </Badge>
            {[
              `Question ${answer.index + 1}`,
              answer.subject?.replaceAll("_", " "),
              answer.variant > 0 && `options rotated by ${answer.variant}`,
            ]
              .filter(Boolean)
              .join(" · ")}
            {shotsUsed !== null && shotsUsed < shots && (
              <Badge tone="warning">
                {shotsUsed} of {shots} examples fitted
              </Badge>
            )}
          </div>
          <p className="wrap-anywhere whitespace-pre-wrap text-strong leading-relaxed">
            {answer.text.trim()}
          </p>
        </div>
        <div className="min-w-0 space-y-4 md:row-span-2">
          <Facts
            facts={{
              Key: answer.targets.map((target) => withOption(answer, target)).join("; "),
              Answer: answer.answer !== null && withOption(answer, answer.answer),
              ...Object.fromEntries(
                measured.map(([metric, value]) => [metricLabel(metric), formatScore(metric, value)]),
              ),
            }}
          />
          {answer.problem && <Callout tone="warning">{answer.problem}</Callout>}
          {reply?.method === "loglikelihood" && <ChoiceLikelihoods answer={answer} reply={reply} />}
          {reply?.method === "top5" && <TopTokens answer={answer} />}
          {reply?.method === "generate" && <Generations reply={reply} />}
        </div>
        <div className="min-w-0 self-end">
          <Fold label="Exact prompt">
            <PromptView prompt={answer.prompt} continuations={answer.continuations} />
          </Fold>
        </div>
      </article>
    </Card>
  );
}
