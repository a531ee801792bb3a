"use client";

import { UserPlus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { chosenRoles, RoleChoices } from "@/app/(portal)/_components/role-choices";
import { Button } from "@/components/ui/button";
import { CopyField } from "@/components/ui/copy-field";
import { DialogButton } from "@/components/ui/dialog";
import { TextField } from "@/components/ui/field";
import { Form, SubmitButton } from "@/components/ui/form";
import type { ActionResult } from "@/lib/core/action-result";
import type { Account } from "@/lib/features/accounts/schemas";
import { invite, reset } from "../actions";

interface Issued {
  user: Account;
  link: string;
}

interface LinkFormProps {
  action: (form: FormData) => Promise<ActionResult<Issued>>;
  close: () => void;
  children: ReactNode;
}

/** A form that gives way to the one-time link that it made. */
function LinkForm({ action, close, children }: LinkFormProps) {
  const [issued, setIssued] = useState<Issued>();
  if (!issued) {
    return (
      <Form action={action} onSuccess={setIssued}>
        {children}
      </Form>
    );
  }
  return (
    <div className="space-y-4">
      <CopyField
        label="One-time link"
        value={issued.link}
        hint={`Send it to ${issued.user.email} yourself. It lasts three days, and is not shown again.`}
      />
      <Button onClick={close}>Done</Button>
    </div>
  );
}

export function InviteButton() {
  const action = (form: FormData) =>
    invite({ email: String(form.get("email")), name: String(form.get("name")), roles: chosenRoles(form) });
  return (
    <DialogButton icon={<UserPlus />} label="Invite user" title="Invite a user">
      {(close) => (
        <LinkForm action={action} close={close}>
          <TextField label="Email" name="email" inputMode="email" autoComplete="off" required />
          <TextField label="Name" name="name" autoComplete="off" />
          <RoleChoices />
          <SubmitButton>Create link</SubmitButton>
        </LinkForm>
      )}
    </DialogButton>
  );
}

export function ResetButton({ user }: { user: Account }) {
  return (
    <DialogButton variant="secondary" size="sm" label="Reset" title={`Reset ${user.email}`}>
      {(close) => (
        <LinkForm action={() => reset({ id: user.id })} close={close}>
          <p>
            Their password, connected identity, sessions and API tokens stop working. You get a one-time link
            with which they start again.
          </p>
          <SubmitButton variant="danger">Reset account</SubmitButton>
        </LinkForm>
      )}
    </DialogButton>
  );
}
