"use client";

import { RoleBadges } from "@/app/(portal)/_components/role-badges";
import { chosenRoles, RoleChoices } from "@/app/(portal)/_components/role-choices";
import { ActionButton } from "@/components/ui/action-button";
import { Badge } from "@/components/ui/badge";
import { ConfirmButton } from "@/components/ui/confirm-button";
import { type Column, DataTable } from "@/components/ui/data-table";
import { DialogButton } from "@/components/ui/dialog";
import { Form, SubmitButton } from "@/components/ui/form";
import { Time } from "@/components/ui/time";
import type { Account } from "@/lib/features/accounts/schemas";
import { disable, enable, setRoles, unlock } from "../actions";
import { ResetButton } from "./link-dialogs";

const STATUSES = {
  active: <Badge tone="success">Active</Badge>,
  invited: <Badge tone="info">Invited</Badge>,
  locked: <Badge tone="warning">Locked</Badge>,
  disabled: <Badge>Disabled</Badge>,
};

const SMALL = { variant: "secondary", size: "sm" } as const;

function RolesButton({ user: { id, email, roles, groupRoles } }: { user: Account }) {
  const description =
    groupRoles.length > 0 && `From the identity provider's groups: ${groupRoles.join(", ")}.`;
  return (
    <DialogButton {...SMALL} label="Roles" title={`Roles of ${email}`} description={description}>
      {(close) => (
        <Form action={(form) => setRoles({ id, roles: chosenRoles(form) })} onSuccess={close}>
          <RoleChoices chosen={roles} />
          <SubmitButton>Save roles</SubmitButton>
        </Form>
      )}
    </DialogButton>
  );
}

function UserActions({ user, own }: { user: Account; own: boolean }) {
  const { id, status } = user;
  return (
    <div className="flex justify-end gap-1.5">
      {status === "locked" && (
        <ActionButton {...SMALL} action={() => unlock({ id })}>
          Unlock
        </ActionButton>
      )}
      <RolesButton user={user} />
      {status === "disabled" && (
        <ActionButton {...SMALL} action={() => enable({ id })}>
          Enable
        </ActionButton>
      )}
      {status !== "disabled" && !own && (
        <>
          <ResetButton user={user} />
          <ConfirmButton
            {...SMALL}
            title={`Disable ${user.email}?`}
            description="Their sessions and API tokens end now. Their work stays."
            confirmLabel="Disable account"
            action={() => disable({ id })}
          >
            Disable
          </ConfirmButton>
        </>
      )}
    </div>
  );
}

export function UsersTable({ users, ownId }: { users: Account[]; ownId: string }) {
  const columns: Column<Account>[] = [
    {
      id: "user",
      header: "User",
      className: "wrap-anywhere min-w-48",
      cell: ({ id, name, email }) => (
        <>
          <span className="font-medium text-strong">{name}</span>
          {id === ownId && <span className="text-muted"> (you)</span>}
          {name !== email && <span className="block text-muted text-xs">{email}</span>}
        </>
      ),
    },
    { id: "roles", header: "Roles", cell: (user) => <RoleBadges roles={user.roles} /> },
    {
      id: "status",
      header: "Status",
      cell: (user) => STATUSES[user.status],
    },
    {
      id: "seen",
      header: "Last sign-in",
      cell: ({ lastSignInAt }) => (lastSignInAt ? <Time value={lastSignInAt} /> : "Never"),
    },
    {
      id: "actions",
      header: <span className="sr-only">Actions</span>,
      cell: (user) => <UserActions user={user} own={user.id === ownId} />,
    },
  ];
  return <DataTable label="Users" columns={columns} rows={users} rowKey={(user) => user.id} />;
}
