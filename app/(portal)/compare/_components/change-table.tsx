import { ArrowDown, ArrowUp, Minus } from "lucide-react";
import Link from "next/link";
import { IntervalBar } from "@/components/scores/interval-bar";
import { Badge } from "@/components/ui/badge";
import { PlainTable } from "@/components/ui/plain-table";
import { formatDifference, formatP, formatScore, isShare } from "@/lib/core/scoring/display";
import type { Change } from "@/lib/features/comparisons/schemas";
import { type QuestionsQuery, questionsHref } from "./questions-href";

export interface ChangeRow extends Change {
  name: string;
  metric: string;
  /** Set where the reader may open the questions. */
  questions?: Omit<QuestionsQuery, "change">;
}

const LOOKS = {
  better: { tone: "success", icon: <ArrowUp />, label: "Better" },
  worse: { tone: "danger", icon: <ArrowDown />, label: "Worse" },
  unclear: { tone: "neutral", icon: <Minus />, label: "Unclear" },
} as const;

function Flipped({ row, change }: { row: ChangeRow; change: QuestionsQuery["change"] }) {
  const count = row[change]?.toLocaleString("en-US") ?? "–";
  if (!row.questions || !row[change]) return count;
  return (
    <Link
      href={questionsHref({ ...row.questions, change })}
      prefetch={false}
      aria-label={`${count} ${change} in ${row.name}`}
      className="link inline-block min-w-6 py-0.5"
    >
      {count}
    </Link>
  );
}

function cellsOf(row: ChangeRow, reach: number) {
  const { metric, difference, low, high } = row;
  const { label, ...look } = LOOKS[row.change];
  return [
    row.name,
    formatScore(metric, row.firstValue),
    formatScore(metric, row.secondValue),
    <span key="difference" className="whitespace-nowrap">
      <b className="block text-strong">{formatDifference(metric, difference)}</b>
      <span className="text-muted text-xs">
        {formatDifference(metric, low)} to {formatDifference(metric, high)}
      </span>
    </span>,
    isShare(metric) && (
      <IntervalBar
        key="bar"
        score={{ value: difference, low, high }}
        scale={{ low: -reach, high: reach }}
        mark={0}
      />
    ),
    <Flipped key="gained" row={row} change="gained" />,
    <Flipped key="lost" row={row} change="lost" />,
    formatP(row.adjustedP),
    <Badge key="change" {...look}>
      {label}
    </Badge>,
  ];
}

export function ChangeTable({ label, of, rows }: { label: string; of: string; rows: ChangeRow[] }) {
  const reach = Math.max(
    ...rows.filter(({ metric }) => isShare(metric)).flatMap(({ low, high }) => [-low, high]),
  );
  return (
    <PlainTable
      label={label}
      head={[
        of,
        "First",
        "Second",
        "Difference",
        "95% interval (dashed: no change)",
        "Gained",
        "Lost",
        "Adjusted\u00a0p",
        "Change",
      ]}
      rows={rows.map((row, place) => ({ key: String(place), cells: cellsOf(row, reach) }))}
    />
  );
}
