"use client";

import { Link2, Plus, SlidersHorizontal, Trash2 } from "lucide-react";
import { useRouter } from "next/navigation";
import { ConfirmButton } from "@/components/ui/confirm-button";
import { DialogButton } from "@/components/ui/dialog";
import { TextAreaField, TextField } from "@/components/ui/field";
import { Form, SubmitButton } from "@/components/ui/form";
import type { CorpusDetails } from "@/lib/features/corpus/schemas";
import { createCorpus, deleteCorpus, readCorpus } from "../actions";
import { CleaningFields, cleaningOf } from "./cleaning-fields";

export function NewCorpus() {
  const router = useRouter();
  return (
    <DialogButton label="New corpus" title="New corpus" icon={<Plus />}>
      {() => (
        <Form
          action={(form) => createCorpus({ name: String(form.get("name")), ...cleaningOf(form) })}
          onSuccess={({ id }) => router.push(`/admin/corpora/${id}`)}
        >
          <TextField label="Name" name="name" required />
          <CleaningFields />
          <SubmitButton>Create</SubmitButton>
        </Form>
      )}
    </DialogButton>
  );
}

export function ChangeCleaning({ corpus: { id, profile, ocr } }: { corpus: CorpusDetails }) {
  return (
    <DialogButton
      label="Cleaning"
      title="How documents are cleaned"
      description="A change reads the documents again. Passages that synthetic pairs cite stay readable."
      variant="secondary"
      icon={<SlidersHorizontal />}
    >
      {(close) => (
        <Form action={(form) => readCorpus({ id, ...cleaningOf(form) })} onSuccess={close}>
          <CleaningFields profile={profile} ocr={ocr} />
          <SubmitButton>Apply</SubmitButton>
        </Form>
      )}
    </DialogButton>
  );
}

export function AddUrls({ corpus: { id, allowedSites } }: { corpus: CorpusDetails }) {
  const hint =
    allowedSites.length > 0
      ? `One a line, on ${allowedSites.join(", ")}.`
      : "No site is allowed yet. An administrator can add one under Settings.";
  return (
    <DialogButton label="Add URLs" title="Fetch documents" variant="secondary" icon={<Link2 />}>
      {(close) => (
        <Form
          action={(form) => readCorpus({ id, urls: String(form.get("urls")).match(/\S.*/g) ?? [] })}
          onSuccess={close}
        >
          <TextAreaField label="URLs" name="urls" rows={8} mono required hint={hint} />
          <SubmitButton>Fetch</SubmitButton>
        </Form>
      )}
    </DialogButton>
  );
}

export function DeleteCorpus({ corpus: { id, name } }: { corpus: CorpusDetails }) {
  const router = useRouter();
  return (
    <ConfirmButton
      title={`Delete "${name}"?`}
      description="Its documents and their stored files are deleted for good."
      confirmLabel="Delete corpus"
      icon={<Trash2 />}
      action={() => deleteCorpus({ id })}
      onSuccess={() => router.push("/admin/corpora")}
    >
      Delete
    </ConfirmButton>
  );
}
