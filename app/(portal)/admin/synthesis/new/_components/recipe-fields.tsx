import { useState } from "react";
import { Card } from "@/components/ui/card";
import { CheckboxField, FieldGroup, SelectField, TextAreaField, TextField } from "@/components/ui/field";
import { CATEGORIES, CATEGORY_LABELS } from "@/lib/core/synthesis/categories";
import { PRESET_NAMES, PRESETS, type PresetName } from "@/lib/core/synthesis/presets";
import type { Prompts, Recipe } from "@/lib/core/synthesis/recipe";

const FRAMES = ["generator", "judge"] as const;
export const PROMPT_NAMES = [...FRAMES, ...CATEGORIES];

const LABELS = { generator: "Generator's", judge: "Judge's", ...CATEGORY_LABELS };
const BOTH_WAYS = "supports is true for half of the chunks.";
const HINTS: Partial<Prompts> = {
  generator: "A Jinja template with passage, task, category and reason (why the last attempt failed).",
  judge: "A Jinja template with passage, task, category, question and answer.",
  inference: BOTH_WAYS,
  paraphrase: BOTH_WAYS,
  completion: "One request on each line. No model is asked.",
};

export function RecipeFields({ earlier }: { earlier?: Recipe }) {
  const [preset, setPreset] = useState<PresetName | "">(earlier ? "" : "army");
  const recipe = preset ? PRESETS[preset].recipe : (earlier as Recipe);
  return (
    <Card title="Categories, rules and prompts">
      <SelectField
        label="Preset"
        value={preset}
        onChange={({ target }) => setPreset(target.value as PresetName)}
        hint="Choosing one replaces everything below it."
        className="mb-4 max-w-sm"
      >
        {earlier && <option value="">As in the copied set</option>}
        {PRESET_NAMES.map((name) => (
          <option key={name} value={name}>
            {PRESETS[name].label}
          </option>
        ))}
      </SelectField>
      <div key={preset} className="grid gap-4 md:grid-cols-2">
        <FieldGroup label="Categories" name="categories">
          {CATEGORIES.map((name) => (
            <CheckboxField
              key={name}
              name="categories"
              value={name}
              label={CATEGORY_LABELS[name]}
              defaultChecked={recipe.categories.includes(name)}
            />
          ))}
        </FieldGroup>
        <div className="space-y-4">
          <TextField
            label="Attempts for each pair"
            name="attempts"
            type="number"
            min={1}
            max={10}
            defaultValue={recipe.attempts}
          />
          <TextField
            label="Longest reply, in tokens"
            name="maxTokens"
            type="number"
            min={64}
            max={8192}
            defaultValue={recipe.maxTokens}
          />
          <CheckboxField
            label="Drop the whole chunk when one category is unsuitable"
            name="dropWholeChunk"
            defaultChecked={recipe.dropWholeChunk}
          />
        </div>
        {PROMPT_NAMES.map((name, place) => (
          <TextAreaField
            mono
            key={name}
            name={`prompts.${name}`}
            label={`${LABELS[name]} prompt`}
            hint={HINTS[name]}
            rows={place < FRAMES.length ? 12 : 4}
            defaultValue={recipe.prompts[name]}
          />
        ))}
      </div>
    </Card>
  );
}
