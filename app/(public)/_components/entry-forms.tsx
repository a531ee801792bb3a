"use client";

import { signInWithLink, signInWithPassword, signInWithProvider } from "@/app/(public)/actions";
import { TextField } from "@/components/ui/field";
import { Form, SubmitButton } from "@/components/ui/form";

export interface Entry {
  next?: string;
  noticeAccepted: boolean;
}

const text = (form: FormData, name: string) => String(form.get(name));

function EmailField({ fixed }: { fixed?: string | null }) {
  const input = {
    inputMode: "email",
    autoComplete: "username",
    autoCapitalize: "none",
    spellCheck: false,
  } as const;
  return (
    <TextField label="Email" name="email" required defaultValue={fixed ?? ""} readOnly={!!fixed} {...input} />
  );
}

export function PasswordForm({ entry }: { entry: Entry }) {
  return (
    <Form
      action={(form) =>
        signInWithPassword({ ...entry, email: text(form, "email"), password: text(form, "password") })
      }
    >
      <EmailField />
      <TextField label="Password" name="password" type="password" autoComplete="current-password" required />
      <SubmitButton className="w-full">Sign in</SubmitButton>
    </Form>
  );
}

export function ProviderButton({
  entry,
  label,
  linkCode,
}: {
  entry: Entry;
  label: string;
  linkCode?: string;
}) {
  return (
    <Form
      action={() => signInWithProvider({ ...entry, linkCode })}
      onSuccess={({ url }) => location.assign(url)}
    >
      <SubmitButton variant="secondary" className="w-full">
        Continue with {label}
      </SubmitButton>
    </Form>
  );
}

interface LinkFormProps {
  entry: Entry;
  code: string;
  /** Null for the first administrator, who has no account yet. */
  email: string | null;
  rule: string;
}

export function LinkForm({ entry, code, email, rule }: LinkFormProps) {
  const identity = (form: FormData) =>
    email ? {} : { email: text(form, "email"), name: text(form, "name") };
  return (
    <Form
      action={(form) =>
        signInWithLink({ ...entry, ...identity(form), code, password: text(form, "password") })
      }
    >
      {!email && <TextField label="Name" name="name" autoComplete="name" />}
      <EmailField fixed={email} />
      <TextField
        label="Password"
        name="password"
        type="password"
        autoComplete="new-password"
        hint={rule}
        required
      />
      <SubmitButton className="w-full">{email ? "Set password" : "Create account"}</SubmitButton>
    </Form>
  );
}
