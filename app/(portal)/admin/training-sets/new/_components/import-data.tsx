"use client";

import { FileUp } from "lucide-react";
import { useRouter } from "next/navigation";
import { useState } from "react";
import { OwnJob } from "@/app/(portal)/_components/own-job";
import { importData } from "@/app/(portal)/admin/training-sets/actions";
import { DialogButton } from "@/components/ui/dialog";
import { TextField } from "@/components/ui/field";
import { Form, SubmitButton } from "@/components/ui/form";
import { UNREACHABLE } from "@/components/ui/use-action";
import { LAYOUTS } from "@/lib/core/training-data/read-example";

async function uploadAndImport(form: FormData) {
  const file = form.get("file") as File;
  const address = `/api/v1/training-uploads?${new URLSearchParams({ name: file.name })}`;
  const response = await fetch(address, { method: "POST", body: file });
  const reply = await response.json();
  if (!response.ok)
    return { error: { ...UNREACHABLE, message: String(reply.message), details: { field: "file" } } };
  const name = String(form.get("name")).trim() || file.name.replace(/(\.\w+)+$/, "");
  return importData({ name, source: { kind: "upload", fileIds: [reply.id] } });
}

function ImportForm({ close }: { close: () => void }) {
  const router = useRouter();
  const [jobId, setJobId] = useState<string>();
  return (
    <Form action={uploadAndImport} onSuccess={({ id }) => setJobId(id)}>
      <TextField
        label="File"
        className="[&_input]:file:mr-3 [&_input]:file:font-medium [&_input]:file:text-brand"
        name="file"
        type="file"
        required
        hint="JSON, JSON Lines, Parquet, CSV or a zip, of up to 2 GiB."
      />
      <TextField label="Name of the data" name="name" placeholder="The file's name" />
      {jobId && (
        <OwnJob
          id={jobId}
          onEnd={({ status }) => {
            if (status !== "completed") return;
            router.refresh();
            close();
          }}
        />
      )}
      <div className="flex justify-end">
        <SubmitButton>Import</SubmitButton>
      </div>
    </Form>
  );
}

export function ImportData() {
  return (
    <DialogButton
      variant="secondary"
      icon={<FileUp />}
      label="Import data"
      title="Import training data"
      description={`In one of these layouts: ${LAYOUTS}. Every trainer and evaluator can read it.`}
    >
      {(close) => <ImportForm close={close} />}
    </DialogButton>
  );
}
