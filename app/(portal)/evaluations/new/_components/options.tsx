import { CloseHoldBadge } from "@/components/scores/close-hold-badge";
import { GeneratedBadge } from "@/components/scores/generated-badge";
import { Badge } from "@/components/ui/badge";
import type { ChecklistOption } from "@/components/ui/checklist";
import { ModelKindMark } from "@/components/ui/model-kind-mark";
import { counted } from "@/lib/core/text/numbers";
import type { ModelSummary } from "@/lib/features/models/schemas";
import type { TaskSummary } from "@/lib/features/tasks/schemas";

export function modelOption(model: ModelSummary, closeHold: boolean): ChecklistOption {
  return {
    value: model.id,
    label: model.name,
    mark: <ModelKindMark kind={model.kind} />,
    aside: (
      <>
        {model.hosting === "built-in" && "Built-in runner"}
        {(model.status === "unreachable" || model.status === "displaced") && (
          <Badge tone="warning">Not served at last check</Badge>
        )}
        {model.status === "not-served" && <Badge tone="warning">Not being served</Badge>}
        {closeHold && !model.cleared && <Badge tone="warning">Not cleared</Badge>}
      </>
    ),
  };
}

function obstacleOf({ problem, mayRun, data }: TaskSummary): string | undefined {
  if (problem) return "It does not load. Its page under Tasks says why.";
  if (!mayRun) return "Its owner has not shared its scores with you.";
  return data === "missing" ? "It has no data yet. Supply it on the Tasks page." : undefined;
}

function sizeOf({ kind, rows, data }: TaskSummary): string {
  if (kind === "group") return "Group";
  if (rows !== null) return counted(rows, "question");
  return data === "hub" ? "Downloads on first use" : "";
}

/** Those that are ready come first, and those that cannot be run last. */
export function taskOptions(tasks: TaskSummary[]): ChecklistOption[] {
  const order = (task: TaskSummary) => (obstacleOf(task) ? 2 : Number(task.data !== "ready"));
  return tasks
    .toSorted((a, b) => order(a) - order(b))
    .map((task) => ({
      value: task.name,
      label: task.name,
      hint: obstacleOf(task) ?? task.summary ?? task.title,
      disabled: obstacleOf(task) !== undefined,
      aside: (
        <>
          {task.generated && <GeneratedBadge />}
          {task.closeHold && <CloseHoldBadge />}
          {sizeOf(task)}
        </>
      ),
    }));
}
