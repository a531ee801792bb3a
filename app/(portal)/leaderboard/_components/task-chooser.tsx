import { count } from "@/components/scores/set-up";
import { Card } from "@/components/ui/card";
import { CheckboxField } from "@/components/ui/field";
import type { BoardTask } from "@/lib/features/boards/schemas";
import { describeColumn } from "./describe-column";
import type { View } from "./use-view";

export function TaskChooser({ tasks, view }: { tasks: BoardTask[]; view: View }) {
  return (
    <Card flush title="Tasks shown" description="Only runs with the same set-up are compared.">
      <ul className="divide-y">
        {tasks.map((task) => (
          <li key={task.name} className="px-5 py-3">
            <CheckboxField
              label={<span className="font-medium">{task.title ?? task.name}</span>}
              hint={describeColumn(task.column)}
              checked={!view.isHidden(task)}
              onChange={(event) => view.hide(task, !event.target.checked)}
            />
            {task.columns.length > 1 && (
              <div className="mt-1.5 pl-6.5 print:hidden">
                <select
                  aria-label={`Set-up of ${task.title ?? task.name}`}
                  className="control truncate"
                  value={view.columnOf(task)}
                  onChange={(event) => view.switchColumn(task, event.target.value)}
                >
                  {task.columns.map((column) => (
                    <option key={column.key} value={column.key}>
                      {count(column.models, "model")}: {describeColumn(column)}
                    </option>
                  ))}
                </select>
              </div>
            )}
          </li>
        ))}
      </ul>
    </Card>
  );
}
