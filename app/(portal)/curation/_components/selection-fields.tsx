import { CheckboxField, FieldGroup, TextField } from "@/components/ui/field";
import { SELECTIONS, type Selection, type SelectionSettings } from "@/lib/core/curation/recipe";
import { figure } from "@/lib/core/text/numbers";
import { SELECTION_LABELS } from "@/lib/features/curation/schemas";

const HINTS: Record<Selection, string> = {
  proportional: "Each topic keeps its share of the source.",
  "round-robin": "The paper's rule: one from each topic in turn, which levels their sizes.",
};

export function readSelection(form: FormData): SelectionSettings {
  return {
    size: Number(form.get("size")),
    selection: form.get("selection") as Selection,
    balanceLabels: form.has("balanceLabels"),
  };
}

interface SelectionFieldsProps {
  initial: SelectionSettings;
  available: number;
  hasLabels: boolean;
}

export function SelectionFields({ initial, available, hasLabels }: SelectionFieldsProps) {
  return (
    <>
      <div className="grid gap-4 sm:grid-cols-2">
        <TextField label="Name" name="name" required hint="Of the new dataset and its task." />
        <TextField
          label="Records"
          name="size"
          type="number"
          min={1}
          required
          defaultValue={initial.size}
          hint={`Of ${figure(available)}.`}
        />
      </div>
      <FieldGroup label="Rule" name="selection">
        {SELECTIONS.map((selection) => (
          <CheckboxField
            key={selection}
            type="radio"
            name="selection"
            value={selection}
            label={SELECTION_LABELS[selection]}
            hint={HINTS[selection]}
            defaultChecked={selection === initial.selection}
          />
        ))}
      </FieldGroup>
      {hasLabels && (
        <CheckboxField
          name="balanceLabels"
          label="Balance the labels"
          hint="Takes equally many of each, so that always giving one answer scores no better than chance."
          defaultChecked={initial.balanceLabels}
        />
      )}
    </>
  );
}
