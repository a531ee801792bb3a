import Link from "next/link";
import type { ReactNode } from "react";
import { Score } from "@/components/scores/score";
import { VerdictBadges, WarningBadge } from "@/components/scores/verdicts";
import { StatusBadge } from "@/components/ui/status-badge";
import { Tooltip } from "@/components/ui/tooltip";
import type { BoardCell, BoardTask } from "@/lib/features/boards/schemas";
import { describeColumn } from "./describe-column";
import type { View } from "./use-view";

function AuditLink({ runId, children }: { runId: number | null; children: ReactNode }) {
  if (runId === null) return children;
  return (
    <Link
      href={`/runs/${runId}`}
      prefetch={false}
      title="Audit the answers"
      className="-mx-2 -my-1 rounded-md px-2 py-1 hover:bg-brand-soft"
    >
      {children}
    </Link>
  );
}

export function StandingsCell({ task, cell, view }: { task: BoardTask; cell?: BoardCell; view: View }) {
  if (!cell || cell.state === "missing") return <span className="text-muted text-xs">Not run</span>;
  if (cell.state === "elsewhere") {
    const other = task.columns.find(({ key }) => key === cell.column);
    return (
      <Tooltip
        content={`Not comparable with this column. Choose it to switch to: ${other && describeColumn(other)}.`}
      >
        <button
          type="button"
          className="link min-h-6 whitespace-nowrap text-xs"
          onClick={() => view.switchColumn(task, cell.column)}
        >
          In another set-up
        </button>
      </Tooltip>
    );
  }
  return (
    <div className="flex flex-col items-end gap-0.5">
      <AuditLink runId={cell.runId}>
        {cell.state === "scored" ? (
          <Score metric={task.metric} score={cell} />
        ) : (
          <StatusBadge status="incomplete" />
        )}
      </AuditLink>
      {cell.state === "scored" && <VerdictBadges verdicts={cell.verdicts} />}
      {cell.state === "scored" && cell.newerIncomplete && (
        <WarningBadge
          label="Earlier run"
          message="A newer run is incomplete, so this is the last one that completed."
        />
      )}
    </div>
  );
}
