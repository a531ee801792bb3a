"use client";

import { Card } from "@/components/ui/card";
import { ConfirmButton } from "@/components/ui/confirm-button";
import { CopyField } from "@/components/ui/copy-field";
import { FieldGroup, TextAreaField, TextField } from "@/components/ui/field";
import { Form, SubmitButton } from "@/components/ui/form";
import { ROLES, type Role } from "@/lib/core/access/permissions";
import type { Provider } from "@/lib/features/settings/schemas";
import { removeProvider, saveProvider } from "../actions";

function save(form: FormData) {
  const text = (name: string) => String(form.get(name));
  // One group a line, because directory names such as CN=Staff,OU=Groups hold commas and spaces.
  const groupsOf = (role: Role) =>
    text(role)
      .split("\n")
      .map((line) => line.trim())
      .filter(Boolean);
  const names = [...new Set(ROLES.flatMap(groupsOf))];
  return saveProvider({
    label: text("label"),
    issuer: text("issuer"),
    clientId: text("clientId"),
    clientSecret: text("clientSecret"),
    scopes: text("scopes"),
    groupsClaim: text("groupsClaim"),
    groups: names.map((group) => ({ group, roles: ROLES.filter((role) => groupsOf(role).includes(group)) })),
  });
}

export function ProviderForm({ provider, callbackUrl }: { provider: Provider | null; callbackUrl: string }) {
  const groupsOf = (role: Role) =>
    provider?.groups.flatMap(({ group, roles }) => (roles.includes(role) ? group : [])).join("\n");
  return (
    <Card
      title="Identity provider"
      description="Any OpenID Connect provider. CAC and PIV cards sign in this way."
      actions={
        provider && (
          <ConfirmButton
            title={`Stop using ${provider.label}?`}
            description="Sessions opened through it end, and the roles that came from its groups are withdrawn."
            confirmLabel="Remove provider"
            action={() => removeProvider(undefined)}
          >
            Remove
          </ConfirmButton>
        )
      }
    >
      <Form
        action={save}
        success={provider && "Saved. The sign-in page offers this provider."}
        resetOnSuccess
      >
        <CopyField label="Redirect address" value={callbackUrl} hint="Register it with the provider." />
        <TextField
          label="Issuer"
          name="issuer"
          placeholder="https://login.example.mil/realms/main"
          defaultValue={provider?.issuer}
          required
        />
        <div className="grid gap-4 sm:grid-cols-2">
          <TextField
            label="Client ID"
            name="clientId"
            autoComplete="off"
            defaultValue={provider?.clientId}
            required
          />
          <TextField
            label="Client secret"
            name="clientSecret"
            type="password"
            autoComplete="new-password"
            placeholder={provider ? "Stored; leave empty to keep it" : ""}
          />
          <TextField
            label="Scopes"
            name="scopes"
            defaultValue={provider?.scopes ?? "openid email profile"}
            required
          />
          <TextField
            label="Claim that lists groups"
            name="groupsClaim"
            defaultValue={provider?.groupsClaim ?? "groups"}
            required
          />
        </div>
        <TextField
          label="Name on the sign-in button"
          name="label"
          defaultValue={provider?.label ?? "CAC/PIV"}
          required
        />
        <FieldGroup
          label="Groups for each role"
          name="groups"
          hint="One group a line. Someone in none of them gets in only by invitation."
          className="grid gap-x-4 gap-y-3 sm:grid-cols-2 [&_label]:font-normal"
        >
          {ROLES.map((role) => (
            <TextAreaField key={role} label={role} name={role} rows={2} mono defaultValue={groupsOf(role)} />
          ))}
        </FieldGroup>
        <SubmitButton>Save provider</SubmitButton>
      </Form>
    </Card>
  );
}
