import { CheckboxField, TextAreaField, TextField } from "@/components/ui/field";
import { type ChatSettings, chatSettings } from "@/lib/core/chat/conversation";

export function settingsIn(form: FormData): ChatSettings {
  return {
    system: String(form.get("settings.system")),
    temperature: Number(form.get("settings.temperature")),
    maxTokens: Number(form.get("settings.maxTokens")),
    plain: form.has("settings.plain"),
  };
}

export function SettingsFields({ settings = chatSettings.parse({}) }: { settings?: ChatSettings }) {
  return (
    <div className="grid grid-cols-2 gap-4">
      <TextAreaField
        label="System prompt"
        name="settings.system"
        rows={3}
        defaultValue={settings.system}
        className="col-span-2"
      />
      <TextField
        label="Temperature"
        name="settings.temperature"
        type="number"
        step="any"
        required
        defaultValue={settings.temperature}
      />
      <TextField
        label="Token limit"
        name="settings.maxTokens"
        type="number"
        required
        defaultValue={settings.maxTokens}
      />
      <CheckboxField
        label="Send as plain text"
        name="settings.plain"
        hint="For base models whose server lends them a chat template."
        defaultChecked={settings.plain}
        className="col-span-2"
      />
    </div>
  );
}
