"use client";

import { buildPreferences } from "@/app/(portal)/chat/actions";
import { TextField } from "@/components/ui/field";
import { Form, SubmitButton } from "@/components/ui/form";

export function PreferencesForm({ name }: { name: string }) {
  return (
    <Form
      action={(form) => buildPreferences({ name: String(form.get("name")) })}
      className="max-w-md space-y-4"
    >
      <TextField
        label="Dataset name"
        name="name"
        defaultValue={name}
        hint="A name that you used before gets a new version."
      />
      <SubmitButton>Make the dataset</SubmitButton>
    </Form>
  );
}
