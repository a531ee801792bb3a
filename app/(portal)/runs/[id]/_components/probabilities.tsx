"use client";

import type { ReactNode } from "react";
import { visibleToken } from "@/components/scores/prompt-view";
import { Badge } from "@/components/ui/badge";
import type { LikelihoodReply } from "@/lib/core/scoring/reply";
import { normalizeLabel } from "@/lib/core/scoring/top-five";
import type { AuditedAnswer } from "@/lib/features/answers/schemas";

interface Bar {
  text: string;
  share: number;
  figure: string;
  mark: "key" | "valid" | "choice" | "other";
}

const MARKS: Partial<Record<Bar["mark"], ReactNode>> = {
  key: <Badge tone="success">Key</Badge>,
  valid: <Badge tone="info">Valid</Badge>,
};
const COLORS = { key: "bg-good", valid: "bg-brand", choice: "bg-brand", other: "bg-control" };

function Bars({ caption, bars }: { caption: string; bars: Bar[] }) {
  const wordy = bars.some(({ text }) => text.length > 10);
  return (
    <table className="w-full text-xs">
      <caption className="pb-1 text-left font-medium text-muted">{caption}</caption>
      <tbody>
        {bars.map(({ text, share, figure, mark }, place) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: two tokens can be spelt alike
          <tr key={place} className="h-6.5">
            <th
              scope="row"
              className={`wrap-anywhere min-w-16 py-0.5 pr-3 text-left font-normal ${mark === "other" ? "text-muted" : "text-strong"}`}
            >
              {text}
            </th>
            <td className={wordy ? "w-1/4" : "w-3/5"}>
              <div className="h-2 overflow-hidden rounded-full bg-subtle">
                <div
                  className={`h-full rounded-full ${COLORS[mark]}`}
                  style={{ width: `${(share * 100).toFixed(1)}%` }}
                />
              </div>
            </td>
            <td className="w-14 min-w-14 whitespace-nowrap pl-2 text-right tabular-nums">{figure}</td>
            <td className="w-14 min-w-14 pl-2">{MARKS[mark]}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function TopTokens({ answer: { top, targets } }: { answer: AuditedAnswer }) {
  const keys = targets.map(normalizeLabel);
  const bars = top.map(({ token, logprob, valid }): Bar => {
    const share = Math.exp(logprob);
    const mark = keys.includes(normalizeLabel(token)) ? "key" : "valid";
    return {
      text: visibleToken(token),
      share,
      figure: share < 0.001 ? "<0.1%" : `${(share * 100).toFixed(1)}%`,
      mark: valid ? mark : "other",
    };
  });
  return <Bars caption="Most probable first tokens" bars={bars} />;
}

/** Each bar is the choice's share of the probability that all the choices have together. */
export function ChoiceLikelihoods({ answer, reply }: { answer: AuditedAnswer; reply: LikelihoodReply }) {
  const logprobs = reply.choices.map((choice) => choice?.logprob ?? Number.NEGATIVE_INFINITY);
  const weights = logprobs.map((logprob) => Math.exp(logprob - Math.max(...logprobs)));
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  const bars = reply.choices.map(
    (choice, place): Bar => ({
      text: answer.choices?.[place] ?? answer.targets[place] ?? "",
      share: answer.choices ? (weights[place] ?? 0) / total : Math.exp(logprobs[place] ?? 0),
      figure: choice ? choice.logprob.toFixed(2) : "lower",
      mark: answer.keys.includes(place) ? "key" : "choice",
    }),
  );
  return <Bars caption="Log-likelihood of each choice" bars={bars} />;
}
