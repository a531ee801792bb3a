"use client";

import { useState } from "react";
import { SelectField, TextField } from "@/components/ui/field";
import type { ModelDetails, ModelSummary } from "@/lib/features/models/schemas";

export interface DetailChoices {
  models: ModelSummary[];
  owners: { id: string; name: string }[];
}

export function detailsIn(form: FormData): Partial<ModelDetails> {
  const text = (name: string) => String(form.get(name)).trim();
  return {
    name: text("name") || undefined,
    kind: text("kind") as ModelDetails["kind"],
    parentId: text("parentId") || null,
    ownerId: text("ownerId") || null,
    billions: text("billions") ? Number(text("billions")) : null,
    licence: text("licence") || null,
  };
}

/** The current choice stays on offer, even when it is archived or no longer a trainer. */
function options(choices: { id: string; name: string }[], current: ModelSummary["parent"] = null) {
  const kept = current && choices.every(({ id }) => id !== current.id) ? [current] : [];
  return [{ id: "", name: "None" }, ...kept, ...choices].map(({ id, name }) => (
    <option key={id} value={id}>
      {name}
    </option>
  ));
}

export function DetailFields({ model, models, owners }: DetailChoices & { model?: ModelSummary }) {
  const [kind, setKind] = useState<string>(model?.kind ?? "base");
  return (
    <>
      <TextField
        label="Name"
        name="name"
        defaultValue={model?.name}
        required={Boolean(model)}
        autoComplete="off"
        hint={`Shown on leaderboards.${model ? "" : " Leave it empty to use the server's name for it."}`}
      />
      <div className="grid gap-4 sm:grid-cols-2">
        <SelectField label="Kind" name="kind" value={kind} onChange={(event) => setKind(event.target.value)}>
          <option value="base">Base</option>
          <option value="fine-tuned">Fine-tuned</option>
        </SelectField>
        <SelectField
          label="Parent"
          name="parentId"
          defaultValue={model?.parent?.id}
          onChange={(event) => event.target.value && setKind("fine-tuned")}
          hint="The model that it was trained from."
        >
          {options(
            models.filter(({ id }) => id !== model?.id),
            model?.parent,
          )}
        </SelectField>
        <TextField
          label="Size (optional)"
          name="billions"
          type="number"
          step="any"
          defaultValue={model?.billions ?? ""}
          hint="In billions of parameters."
        />
        <TextField label="Licence (optional)" name="licence" defaultValue={model?.licence ?? ""} />
      </div>
      <SelectField
        label="Owner"
        name="ownerId"
        defaultValue={model?.owner?.id}
        hint="A trainer may evaluate only the models that they own."
      >
        {options(owners, model?.owner)}
      </SelectField>
    </>
  );
}
