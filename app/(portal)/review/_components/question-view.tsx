import { Check } from "lucide-react";
import { Badge } from "@/components/ui/badge";
import { optionLabel } from "@/lib/core/review/suspect";
import { counted } from "@/lib/core/text/numbers";
import type { ReviewItem } from "@/lib/features/review/schemas";

interface QuestionViewProps {
  question: NonNullable<ReviewItem["question"]>;
  votes?: number[];
}

export function QuestionView({ question: { stem, options, keys, answers }, votes = [] }: QuestionViewProps) {
  return (
    <div className="min-w-0 space-y-2.5">
      <p className="wrap-anywhere whitespace-pre-wrap text-strong">{stem}</p>
      {options.length === 0 && <p className="wrap-anywhere whitespace-pre-wrap">Key: {answers.join("\n")}</p>}
      <ul className="space-y-1">
        {options
          .map((text, place) => ({
            text,
            label: optionLabel(place),
            keyed: keys.includes(place),
            chosen: votes[place],
          }))
          .map(({ text, label, keyed, chosen }) => (
            <li
              key={label}
              className="flex items-start gap-2.5 rounded-lg px-3 py-1.5 ring-1 ring-line ring-inset"
            >
              <span className="font-medium text-muted">{label}</span>
              <span className="wrap-anywhere min-w-0 grow whitespace-pre-wrap text-strong">{text}</span>
              {keyed && (
                <Badge tone="success" icon={<Check />}>
                  Key
                </Badge>
              )}
              {chosen ? (
                <span className="whitespace-nowrap text-muted tabular-nums">{counted(chosen, "model")}</span>
              ) : null}
            </li>
          ))}
      </ul>
    </div>
  );
}
