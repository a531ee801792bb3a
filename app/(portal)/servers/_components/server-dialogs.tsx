"use client";

import { Plus } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ComponentProps, useState } from "react";
import { addServer, proposeServer, updateServer } from "@/app/(portal)/servers/actions";
import { Callout } from "@/components/ui/callout";
import { DialogButton } from "@/components/ui/dialog";
import { CheckboxField, TextField } from "@/components/ui/field";
import { Form, SubmitButton } from "@/components/ui/form";
import type { ServerSummary } from "@/lib/features/models/schemas";

const addressIn = (form: FormData) => ({
  url: String(form.get("url")),
  apiKey: String(form.get("apiKey") ?? ""),
});

function UrlField(props: ComponentProps<"input">) {
  const hint = "With or without /v1, such as http://gpu-1:8000.";
  return (
    <TextField label="URL" name="url" hint={hint} required autoComplete="off" spellCheck={false} {...props} />
  );
}

function KeyField({ hint = "Only if the server needs one. It is stored encrypted and never shown again." }) {
  // "new-password" stops a browser from filling in the portal's own password.
  return <TextField label="API key" name="apiKey" type="password" autoComplete="new-password" hint={hint} />;
}

export function RegisterServer() {
  const router = useRouter();
  return (
    <DialogButton
      icon={<Plus />}
      label="Register a server"
      title="Register a server"
      description="MilBench checks that it answers, then offers its models."
    >
      {() => (
        <Form
          action={(form) => addServer(addressIn(form))}
          onSuccess={({ id }) => router.push(`/models/new?server=${id}`)}
        >
          <UrlField />
          <KeyField />
          <SubmitButton>Connect</SubmitButton>
        </Form>
      )}
    </DialogButton>
  );
}

export function ProposeServer() {
  return (
    <DialogButton
      icon={<Plus />}
      label="Propose a server"
      title="Propose a server"
      description="It is not contacted until an administrator approves it."
    >
      {(close) => (
        <Form
          action={(form) =>
            proposeServer({ ...addressIn(form), note: String(form.get("note")).trim() || undefined })
          }
          onSuccess={close}
        >
          <UrlField />
          <KeyField />
          <TextField label="Note" name="note" hint="Which model you want from it, and who runs it." />
          <SubmitButton>Send proposal</SubmitButton>
        </Form>
      )}
    </DialogButton>
  );
}

function EditForm({ server, close }: { server: ServerSummary; close: () => void }) {
  const [url, setUrl] = useState(server.url);
  const moves = url.trim() !== server.url;
  const keepsKey = server.hasKey && !moves;

  function save(form: FormData) {
    const apiKey = addressIn(form).apiKey.trim() || (form.has("removeKey") ? "" : undefined);
    return updateServer({ id: server.id, url, apiKey });
  }

  return (
    <Form action={save} onSuccess={close}>
      <UrlField value={url} onChange={(event) => setUrl(event.target.value)} />
      {moves && (
        <Callout tone="warning">
          Another URL withdraws the clearance and the stored key, and must serve the same weights for each
          model.
        </Callout>
      )}
      <KeyField hint={keepsKey ? "Leave it empty to keep the stored key." : undefined} />
      {keepsKey && <CheckboxField label="Remove the stored key" name="removeKey" />}
      <SubmitButton>Save</SubmitButton>
    </Form>
  );
}

export function EditServer({ server }: { server: ServerSummary }) {
  return (
    <DialogButton variant="ghost" size="sm" label="Edit" title="Edit the server">
      {(close) => <EditForm server={server} close={close} />}
    </DialogButton>
  );
}
