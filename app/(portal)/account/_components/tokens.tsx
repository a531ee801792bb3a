"use client";

import { KeyRound, Plus } from "lucide-react";
import { useState } from "react";
import { RoleBadges } from "@/app/(portal)/_components/role-badges";
import { chosenRoles, RoleChoices } from "@/app/(portal)/_components/role-choices";
import { Badge } from "@/components/ui/badge";
import { Button, ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { ConfirmButton } from "@/components/ui/confirm-button";
import { CopyField } from "@/components/ui/copy-field";
import { type Column, DataTable } from "@/components/ui/data-table";
import { DialogButton } from "@/components/ui/dialog";
import { EmptyState } from "@/components/ui/empty-state";
import { TextField } from "@/components/ui/field";
import { Form, SubmitButton } from "@/components/ui/form";
import { List } from "@/components/ui/list";
import { Time } from "@/components/ui/time";
import type { Role } from "@/lib/core/access/permissions";
import type { ListState } from "@/lib/core/listing";
import type { ApiToken } from "@/lib/features/accounts/schemas";
import { createToken, revokeToken } from "../actions";

const COLUMNS: Column<ApiToken>[] = [
  {
    id: "name",
    header: "Name",
    className: "wrap-anywhere font-medium text-strong",
    cell: (token) => token.name,
  },
  { id: "roles", header: "Roles", cell: (token) => <RoleBadges roles={token.roles} /> },
  {
    id: "used",
    header: "Last used",
    cell: ({ lastUsedAt }) => (lastUsedAt ? <Time value={lastUsedAt} /> : "Never"),
  },
  {
    id: "expires",
    header: "Expires",
    cell: (token) =>
      token.expired ? <Badge tone="warning">Expired</Badge> : <Time value={token.expiresAt} dateOnly />,
  },
  {
    id: "actions",
    header: <span className="sr-only">Actions</span>,
    align: "right",
    cell: ({ id, name }) => (
      <ConfirmButton
        size="sm"
        title={`Revoke ${name}?`}
        description="Whatever uses it is refused from now on."
        confirmLabel="Revoke token"
        action={() => revokeToken({ id })}
      >
        Revoke
      </ConfirmButton>
    ),
  },
];

function NewToken({ roles, close }: { roles: Role[]; close: () => void }) {
  const [token, setToken] = useState<string>();
  if (token) {
    return (
      <div className="space-y-4">
        <CopyField label="Token" value={token} hint="Copy it now: it is not shown again." />
        <Button onClick={close}>Done</Button>
      </div>
    );
  }
  return (
    <Form
      action={(form) =>
        createToken({
          name: String(form.get("name")),
          days: Number(form.get("days")),
          roles: chosenRoles(form),
        })
      }
      onSuccess={(made) => setToken(made.token)}
    >
      <TextField label="Name" name="name" placeholder="Nightly evaluation" required />
      <TextField
        label="Days until it expires"
        name="days"
        type="number"
        min={1}
        max={365}
        defaultValue={90}
        required
      />
      <RoleChoices offered={roles} chosen={roles} />
      <SubmitButton>Create token</SubmitButton>
    </Form>
  );
}

interface TokensProps {
  list: ListState;
  rows: ApiToken[];
  roles: Role[];
}

/** The dialog stands outside the list, which is drawn anew for the first token, while that is still showing. */
export function Tokens({ list, rows, roles }: TokensProps) {
  return (
    <section className="space-y-4">
      <div className="flex flex-wrap items-start gap-2">
        <div className="min-w-0 flex-1 basis-48">
          <h2 className="font-semibold text-base text-strong">API tokens</h2>
          <p className="text-muted">
            A token lets a script or the command line act as you, with no more than your roles.
          </p>
        </div>
        <ButtonLink variant="ghost" href="/account/api">
          API reference
        </ButtonLink>
        <DialogButton variant="secondary" icon={<Plus />} label="New token" title="New API token">
          {(close) => <NewToken roles={roles} close={close} />}
        </DialogButton>
      </div>
      <List list={list} of="tokens" empty={<EmptyState icon={<KeyRound />} title="No tokens yet" />}>
        <Card flush>
          <DataTable label="API tokens" columns={COLUMNS} rows={rows} rowKey={(token) => token.id} />
        </Card>
      </List>
    </section>
  );
}
