import { Plus, X } from "lucide-react";
import { useState } from "react";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { FieldGroup, SelectField, TextField } from "@/components/ui/field";
import type { BoardSettings } from "@/lib/features/boards/schemas";

type References = BoardSettings["references"];

export function referencesIn(form: FormData): References {
  const [tasks, percents] = [form.getAll("referenceTask"), form.getAll("referencePercent")];
  return form
    .getAll("referenceName")
    .map((name, at) => ({ name: String(name), task: String(tasks[at]), value: Number(percents[at]) / 100 }));
}

export function ReferenceFields({ tasks, stored = [] }: { tasks: string[]; stored?: References }) {
  const [rows, setRows] = useState<(Partial<References[number]> & { key: number })[]>(
    stored.map((row, key) => ({ ...row, key })),
  );
  return (
    <Card
      title="What people score (optional)"
      description="A course's average or pass mark places the models among people. Scores with one name make one row."
    >
      <FieldGroup label="Reference scores" name="references" className="space-y-3">
        {rows.map(({ key, name, task, value }) => (
          <div key={key} className="grid items-end gap-3 sm:grid-cols-[2fr_2fr_1fr_auto]">
            <TextField
              label="Who or what"
              name="referenceName"
              defaultValue={name}
              placeholder="Pass mark"
              required
            />
            <SelectField label="On the task" name="referenceTask" defaultValue={task} required>
              {[...new Set([...tasks, ...(task ? [task] : [])])].map((one) => (
                <option key={one}>{one}</option>
              ))}
            </SelectField>
            <TextField
              {...{ type: "number", min: 0, max: 100, step: "any", required: true }}
              label="Score, in %"
              name="referencePercent"
              defaultValue={value === undefined ? "" : Number((value * 100).toFixed(6))}
            />
            <Button
              variant="secondary"
              icon={<X />}
              onClick={() => setRows(rows.filter((row) => row.key !== key))}
            >
              Remove
            </Button>
          </div>
        ))}
        <Button
          variant="secondary"
          icon={<Plus />}
          onClick={() => setRows([...rows, { key: (rows.at(-1)?.key ?? 0) + 1 }])}
        >
          Add a score
        </Button>
      </FieldGroup>
    </Card>
  );
}
