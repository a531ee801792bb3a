"use client";

import { Card } from "@/components/ui/card";
import { CheckboxField, FieldGroup, TextField } from "@/components/ui/field";
import { Form, SubmitButton } from "@/components/ui/form";
import type { SignInSettings } from "@/lib/features/settings/schemas";
import { saveSignIn } from "../actions";

const POLICIES = [
  {
    value: "nist",
    label: "NIST SP 800-63B",
    hint: "15 characters, none that is easy to guess. Five failures lock an account for 15 minutes.",
  },
  {
    value: "stig",
    label: "DoD STIG",
    hint: "Also four kinds of character, a new password every 60 days and none of the last five. Three failures lock an account until it is unlocked; 35 unused days disable it.",
  },
];

const LIMITS = [
  { name: "idleMinutes", label: "Idle minutes" },
  { name: "adminIdleMinutes", label: "For administrators" },
  { name: "sessionHours", label: "Hours in all" },
] as const;

function save(form: FormData) {
  return saveSignIn({
    passwords: form.has("passwords"),
    policy: form.get("policy") === "stig" ? "stig" : "nist",
    idleMinutes: Number(form.get("idleMinutes")),
    adminIdleMinutes: Number(form.get("adminIdleMinutes")),
    sessionHours: Number(form.get("sessionHours")),
  });
}

export function SignInForm({ settings }: { settings: SignInSettings }) {
  return (
    <Card title="Passwords and sessions">
      <Form action={save} success="Saved.">
        <CheckboxField
          label="Allow passwords"
          name="passwords"
          defaultChecked={settings.passwords}
          hint="Turned off, only the identity provider signs people in, and sessions opened by password end."
        />
        <FieldGroup label="Policy" name="policy">
          {POLICIES.map((policy) => (
            <CheckboxField
              key={policy.value}
              type="radio"
              name="policy"
              defaultChecked={settings.policy === policy.value}
              {...policy}
            />
          ))}
        </FieldGroup>
        <FieldGroup label="A session ends after" className="grid grid-cols-3 gap-4 [&_label]:font-normal">
          {LIMITS.map((limit) => (
            <TextField
              key={limit.name}
              type="number"
              min={1}
              required
              defaultValue={settings[limit.name]}
              {...limit}
            />
          ))}
        </FieldGroup>
        <SubmitButton>Save sign-in settings</SubmitButton>
      </Form>
    </Card>
  );
}
