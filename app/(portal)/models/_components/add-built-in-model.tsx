"use client";

import { Download } from "lucide-react";
import { useRouter } from "next/navigation";
import { addBuiltInModel } from "@/app/(portal)/models/actions";
import { DialogButton } from "@/components/ui/dialog";
import { TextField } from "@/components/ui/field";
import { Form, SubmitButton } from "@/components/ui/form";

export function AddBuiltInModel() {
  const router = useRouter();
  return (
    <DialogButton
      variant="secondary"
      icon={<Download />}
      label="Add from Hugging Face"
      title="Add a model from Hugging Face"
      description="It is downloaded once and runs on the built-in runner, so no question leaves this installation."
    >
      {() => (
        <Form
          action={(form) => addBuiltInModel({ local: String(form.get("local")) })}
          onSuccess={({ id }) => router.push(`/models/${id}`)}
        >
          <TextField
            label="Hugging Face name"
            name="local"
            required
            spellCheck={false}
            placeholder="HuggingFaceTB/SmolLM2-360M-Instruct"
            hint="owner/name for a Llama-architecture model, or owner/name/file.gguf for any other."
          />
          <SubmitButton>Download</SubmitButton>
        </Form>
      )}
    </DialogButton>
  );
}
