import { Download, FileText, Play } from "lucide-react";
import { useState } from "react";
import { runMissing } from "@/app/(portal)/boards/actions";
import { ActionButton } from "@/components/ui/action-button";
import { ButtonLink } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { counted } from "@/lib/core/text/numbers";
import { boardView, type Standings } from "@/lib/features/boards/schemas";
import type { View } from "./use-view";

const SIZES = ["1", "4", "10", "35", "80"];

export interface BoardPlace {
  /** Left out for all results. */
  board?: string;
  mayRun: boolean;
}

export function BoardToolbar({
  standings,
  view,
  board,
  mayRun,
}: BoardPlace & { standings: Standings; view: View }) {
  const [outcome, setOutcome] = useState<{ evaluations: string[]; problems: string[] }>();
  const missing = standings.rows
    .flatMap(({ cells }) => cells)
    .filter(({ state }) => state !== "scored").length;
  const filter = (name: "kind" | "maxSize", label: string, options: string[][]) => (
    <select
      aria-label={label}
      className="control w-auto"
      value={view.get(name)}
      onChange={(event) => view.set(name, event.target.value)}
    >
      {options.map(([value, text]) => (
        <option key={value} value={value}>
          {text}
        </option>
      ))}
    </select>
  );
  const sizes = [...new Set([...SIZES, view.get("maxSize")])].filter(Boolean);
  const exportHref = (format: string) =>
    `/api/v1/leaderboard/export?${[`format=${format}`, board && `board=${board}`, view.query].filter(Boolean).join("&")}`;
  return (
    <>
      <div className="flex flex-wrap items-start gap-2 print:hidden">
        {filter("kind", "Kind of model", [
          ["", "All models"],
          ["base", "Base models"],
          ["fine-tuned", "Fine-tuned models"],
        ])}
        {filter("maxSize", "Largest size", [
          ["", "Any size"],
          ...sizes.map((size) => [size, `Known to be up to ${size}B`]),
        ])}
        <span className="grow" />
        {mayRun && missing > 0 && (
          <ActionButton
            variant="secondary"
            icon={<Play />}
            action={() => runMissing({ board, ...boardView.parse(view.values()) })}
            onSuccess={setOutcome}
          >
            Run {counted(missing, "missing score")}
          </ActionButton>
        )}
        {["csv", "json"].map((format) => (
          <ButtonLink key={format} href={exportHref(format)} download variant="secondary" icon={<Download />}>
            {format.toUpperCase()}
          </ButtonLink>
        ))}
        <ButtonLink
          href={`${board ? `/boards/${board}` : "/leaderboard"}/report?${view.query}`}
          icon={<FileText />}
        >
          Report
        </ButtonLink>
      </div>
      {outcome && (
        <div role="status">
          <Callout
            tone={outcome.problems.length ? "warning" : "success"}
            title={`Started ${counted(outcome.evaluations.length, "evaluation")}`}
            action={
              <ButtonLink href="/evaluations" variant="secondary" size="sm">
                Follow evaluations
              </ButtonLink>
            }
          >
            {outcome.problems.join("\n")}
          </Callout>
        </div>
      )}
    </>
  );
}
