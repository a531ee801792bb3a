"use client";

import { useRouter } from "next/navigation";
import { useState } from "react";
import { replaySet, startConversation } from "@/app/(portal)/chat/actions";
import { CheckboxField } from "@/components/ui/field";
import { Form, SubmitButton } from "@/components/ui/form";
import { ModelPicker } from "./model-picker";
import { SettingsFields, settingsIn } from "./settings-fields";

/** Starts an empty conversation or, given a prompt set, its replay. */
export function StartForm({ offerBlind, setId }: { offerBlind?: boolean; setId?: string }) {
  const router = useRouter();
  const [modelIds, setModelIds] = useState<string[]>([]);
  function start(form: FormData) {
    const opening = { modelIds, settings: settingsIn(form) };
    return setId
      ? replaySet({ id: setId, ...opening })
      : startConversation({ ...opening, blind: form.has("blind") });
  }
  return (
    <Form action={start} onSuccess={({ id }) => router.push(`/chat/${id}`)}>
      <ModelPicker chosen={modelIds} onChange={setModelIds} />
      {offerBlind && (
        <CheckboxField
          label="Blind"
          name="blind"
          hint="The models are shuffled, and their names hidden until you vote."
        />
      )}
      <details>
        <summary className="text-brand">System prompt and sampling</summary>
        <div className="mt-3">
          <SettingsFields />
        </div>
      </details>
      <SubmitButton>{setId ? "Ask these models" : "Start the conversation"}</SubmitButton>
    </Form>
  );
}
