import { Card } from "@/components/ui/card";
import { CheckboxField } from "@/components/ui/field";
import { counted } from "@/lib/core/text/numbers";
import type { BoardTask } from "@/lib/features/boards/schemas";
import { describeColumn } from "./describe-column";
import type { View } from "./use-view";

export function TaskChooser({ tasks, view }: { tasks: BoardTask[]; view: View }) {
  return (
    <Card flush title="Tasks shown" description="Only runs with the same set-up are compared.">
      <ul id="tasks-shown" className="divide-y">
        {tasks.map((task) => (
          <li key={task.name} className="px-5 py-3">
            <CheckboxField
              label={<span className="font-medium">{task.title ?? task.name}</span>}
              hint={task.columns.length === 1 && describeColumn(task.column)}
              checked={!view.isHidden(task)}
              onChange={(event) => view.hide(task, !event.target.checked)}
            />
            {task.columns.length > 1 && (
              <fieldset
                aria-label={`Set-up of ${task.title ?? task.name}`}
                className="mt-1 space-y-1 pl-6.5 text-xs"
              >
                {task.columns.map((column) => (
                  <CheckboxField
                    key={column.key}
                    type="radio"
                    name={`set-up:${task.name}`}
                    value={column.key}
                    label={`${describeColumn(column)} (${counted(column.models, "model")})`}
                    checked={view.columnOf(task) === column.key}
                    onChange={() => view.switchColumn(task, column.key)}
                  />
                ))}
              </fieldset>
            )}
          </li>
        ))}
      </ul>
    </Card>
  );
}
