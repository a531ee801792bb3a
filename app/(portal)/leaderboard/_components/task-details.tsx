import { CloseHoldBadge } from "@/components/scores/close-hold-badge";
import { Facts } from "@/components/ui/facts";
import { describeRetrieval } from "@/lib/core/harness/retrieval";
import { formatScore, metricLabel } from "@/lib/core/scoring/display";
import { METHOD_LABELS } from "@/lib/core/scoring/methods";
import type { BoardTask } from "@/lib/features/boards/schemas";
import { describeQuestions } from "./describe-column";

export function TaskDetails({ task }: { task: BoardTask }) {
  const { column } = task;
  return (
    <div className="space-y-2.5">
      <p className="flex items-center justify-between gap-3 font-semibold text-strong">
        {task.title ?? task.name}
        {task.closeHold && <CloseHoldBadge />}
      </p>
      {task.summary && <p>{task.summary}</p>}
      <div className="text-xs">
        <Facts
          facts={{
            Task: `${task.name}, version ${column.version}`,
            Score: `${metricLabel(task.metric)}; ${task.higherIsBetter ? "higher" : "lower"} is better`,
            Guessing: task.chance !== null && formatScore(task.metric, task.chance),
            "Commonest answer": task.majority !== null && formatScore(task.metric, task.majority),
            Area: task.area,
            Passages: task.passages,
            Asked: `${describeQuestions(column)}${column.rotated ? ", options rotated" : ""}`,
            Method: `${METHOD_LABELS[column.method]}, ${column.chat ? "in chat" : "on exact text"}`,
            Examples: column.shots,
            Retrieval: column.retrieval && describeRetrieval(column.retrieval),
            Judge: column.judge,
            Average: !task.averaged && "Left out: it is not a percentage where higher is better",
          }}
        />
      </div>
    </div>
  );
}
