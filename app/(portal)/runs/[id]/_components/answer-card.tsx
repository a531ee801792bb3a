import Link from "next/link";
import type { ReactNode } from "react";
import { OpenInChat } from "@/app/(portal)/chat/_components/open-in-chat";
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
import { Passages } from "./passages";
import { ChoiceLikelihoods, TopTokens } from "./probabilities";

/** A label with the option that it stands for, such as "B · the brigade". */
function withOption({ choices, options }: AuditedAnswer, text: string): string {
  const option = options?.[choices?.indexOf(text) ?? -1];
  return option && option !== text ? `${text.trim()} · ${option}` : text;
}

interface AnswerCardProps {
  answer: AuditedAnswer;
  shots: number;
  reviewHref?: string;
  /** Offers to open the question in chat. */
  runId?: number;
  /** Whose answer it is, where it stands beside another's. The card then has one column. */
  by?: ReactNode;
}

export function AnswerCard({ answer, shots, reviewHref, runId, by }: AnswerCardProps) {
  const { label, tone, icon } = STATE_LOOKS[answer.state];
  const { reply, shotsUsed } = answer;
  const written = answer.choices === null;
  const repeatsReply =
    written && reply?.method === "generate" && reply.generations[0]?.text.trim() === answer.answer?.trim();
  const key = (
    <span className="whitespace-pre-wrap">
      {answer.targets.map((target) => withOption(answer, target)).join("\n")}
    </span>
  );
  const measured =
    answer.state === "scored" ? Object.entries(answer.metrics).filter(([metric]) => isShare(metric)) : [];
  return (
    <Card className="break-inside-avoid">
      {by && <p className="mb-3 flex items-center gap-2 text-muted">{by}</p>}
      <article
        aria-label={`Question ${answer.index + 1}`}
        className={`grid gap-x-10 gap-y-3 ${by ? "" : answer.top.length ? "md:grid-cols-[3fr_2fr]" : "md:grid-cols-2"}`}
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
            {reviewHref && (
              <Link className="link print:hidden" href={reviewHref} prefetch={false}>
                Review
              </Link>
            )}
            {runId && <OpenInChat runId={runId} answerKey={answer.key} />}
          </div>
          <p className="wrap-anywhere whitespace-pre-wrap text-strong leading-relaxed">
            {answer.text.trim()}
          </p>
          {written && <Facts facts={{ Key: key }} />}
        </div>
        <div className="min-w-0 space-y-4 md:row-span-2">
          <Facts
            facts={{
              Key: !written && key,
              Answer: answer.answer !== null && !repeatsReply && (
                <span className="whitespace-pre-wrap">{withOption(answer, answer.answer)}</span>
              ),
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
          {answer.passages && <Passages passages={answer.passages} />}
          <Fold label="Exact prompt">
            <PromptView prompt={answer.prompt} continuations={answer.continuations} />
          </Fold>
        </div>
      </article>
    </Card>
  );
}
