"use client";

import { signInWithProvider } from "@/app/(public)/actions";
import { Card } from "@/components/ui/card";
import { DialogButton } from "@/components/ui/dialog";
import { TextField } from "@/components/ui/field";
import { Form, SubmitButton } from "@/components/ui/form";
import { changePassword, connectProvider } from "../actions";

const currentOf = (form: FormData) => ({ currentPassword: String(form.get("currentPassword")) });

function CurrentPassword() {
  return (
    <TextField
      label="Current password"
      name="currentPassword"
      type="password"
      autoComplete="current-password"
      required
    />
  );
}

export function ChangePassword({ rule }: { rule: string }) {
  return (
    <Card title="Password">
      <Form
        action={(form) => changePassword({ ...currentOf(form), password: String(form.get("password")) })}
        success="Your password has changed, and your other sessions have ended."
        resetOnSuccess
      >
        <CurrentPassword />
        <TextField
          label="New password"
          name="password"
          type="password"
          autoComplete="new-password"
          hint={rule}
          required
        />
        <SubmitButton>Change password</SubmitButton>
      </Form>
    </Card>
  );
}

async function connect(form: FormData) {
  const { data, error } = await connectProvider(currentOf(form));
  // Whoever is signed in has accepted the notice.
  return error ? { error } : signInWithProvider({ ...data, next: "/account", noticeAccepted: true });
}

export function ConnectProvider({ label }: { label: string }) {
  return (
    <DialogButton
      variant="secondary"
      label={`Connect ${label}`}
      title={`Connect ${label}`}
      description="You sign in there once. From then on, that identity opens this account."
    >
      {() => (
        <Form action={connect} onSuccess={({ url }) => location.assign(url)}>
          <CurrentPassword />
          <SubmitButton>Continue</SubmitButton>
        </Form>
      )}
    </DialogButton>
  );
}
