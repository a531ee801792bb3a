import { CheckboxField, SelectField, TextField } from "@/components/ui/field";
import { METHOD_DESCRIPTIONS, METHOD_LABELS, METHODS } from "@/lib/core/scoring/methods";
import type { EvaluationSettings } from "@/lib/features/evaluations/schemas";

export function settingsIn(form: FormData): EvaluationSettings {
  const numberIn = (name: string) => (form.get(name) ? Number(form.get(name)) : undefined);
  return {
    limit: numberIn("limit"),
    shots: numberIn("shots"),
    method: METHODS.find((method) => method === form.get("method")),
    chat: form.get("chat") ? form.get("chat") === "chat" : undefined,
    corpus: form.get("corpus")?.toString() || undefined,
    passages: numberIn("passages"),
    rotate: form.has("rotate") || undefined,
  };
}

export function SettingsFields({ settings }: { settings: EvaluationSettings }) {
  return (
    <>
      <TextField
        label="Sample size"
        name="limit"
        type="number"
        min={1}
        placeholder="All questions"
        hint="For each task, spread over its subjects. The same size gives the same questions."
      />
      <TextField
        label="Examples"
        name="shots"
        type="number"
        min={0}
        max={100}
        placeholder="The task's own number"
        hint="Solved questions shown before each question."
      />
      <SelectField
        label="Method"
        name="method"
        hint={
          settings.method
            ? METHOD_DESCRIPTIONS[settings.method]
            : "The preview names each task's method, and says why."
        }
      >
        <option value="">Automatic</option>
        {METHODS.map((method) => (
          <option key={method} value={method}>
            {METHOD_LABELS[method]}
          </option>
        ))}
      </SelectField>
      <SelectField
        label="Prompt form"
        name="chat"
        hint="Chat messages pass through the model's own template."
      >
        <option value="">Automatic</option>
        <option value="text">Exact text</option>
        <option value="chat">Chat messages</option>
      </SelectField>
      <CheckboxField
        className="sm:col-span-2"
        label="Rotate the options"
        name="rotate"
        hint="Asks each question once for every option, to reveal a model that follows position and not content."
      />
    </>
  );
}
