"use client";

import { Pencil, Play, Plus, Trash2 } from "lucide-react";
import { createSet, deleteSet, updateSet } from "@/app/(portal)/chat/actions";
import { ConfirmButton } from "@/components/ui/confirm-button";
import { DialogButton } from "@/components/ui/dialog";
import { TextAreaField, TextField } from "@/components/ui/field";
import { Form, SubmitButton } from "@/components/ui/form";
import { joinPrompts, splitPrompts } from "@/lib/core/chat/prompt-list";
import type { PromptSet } from "@/lib/features/prompt-sets/schemas";
import { StartForm } from "./start-form";

function SetForm({ set, close }: { set?: PromptSet; close: () => void }) {
  function save(form: FormData) {
    const fields = { name: String(form.get("name")), prompts: splitPrompts(String(form.get("prompts"))) };
    return set ? updateSet({ id: set.id, ...fields }) : createSet(fields);
  }
  return (
    <Form action={save} onSuccess={close}>
      <TextField label="Name" name="name" defaultValue={set?.name} />
      <TextAreaField
        label="Prompts"
        name="prompts"
        rows={10}
        hint="One on each line. For prompts of several lines, put a line of --- after each instead."
        defaultValue={set && joinPrompts(set.prompts)}
      />
      <SubmitButton>Save</SubmitButton>
    </Form>
  );
}

export function NewSetButton() {
  return (
    <DialogButton
      label="New prompt set"
      title="New prompt set"
      description="Everyone who chats can read and replay it."
      icon={<Plus />}
      wide
    >
      {(close) => <SetForm close={close} />}
    </DialogButton>
  );
}

export function SetActions({ set }: { set: PromptSet }) {
  return (
    <>
      <DialogButton label="Replay" title={`Replay ${set.name}`} size="sm" icon={<Play />}>
        {() => <StartForm setId={set.id} />}
      </DialogButton>
      {set.own && (
        <>
          <DialogButton
            label="Edit"
            title="Edit the prompt set"
            variant="secondary"
            size="sm"
            icon={<Pencil />}
            wide
          >
            {(close) => <SetForm set={set} close={close} />}
          </DialogButton>
          <ConfirmButton
            title="Delete this prompt set?"
            description="Its replays stay."
            confirmLabel="Delete"
            size="sm"
            icon={<Trash2 />}
            action={() => deleteSet({ id: set.id })}
          >
            Delete
          </ConfirmButton>
        </>
      )}
    </>
  );
}
