"use client";

import { useState } from "react";
import { startImport } from "@/app/(portal)/datasets/actions";
import { Card } from "@/components/ui/card";
import { TextField } from "@/components/ui/field";
import { Form, SubmitButton } from "@/components/ui/form";
import { hubDatasetName, parseHubName } from "@/lib/features/imports/schemas";
import { type Destination, DestinationFields, type ImportProps } from "./destination-fields";
import { ImportOutcome } from "./import-outcome";

export function HubImport({ given, datasets }: ImportProps) {
  const [hub, setHub] = useState(parseHubName(given.name ?? "") ?? { name: "" });
  const [chosen, choose] = useState<Destination | undefined>(
    given.name ? { ...given, name: given.name } : undefined,
  );
  const [jobId, setJobId] = useState<string>();
  const { name, existing } = chosen ?? { name: hubDatasetName(hub) };
  const field = (part: keyof typeof hub) => ({
    name: `source.${part}`,
    value: hub[part] ?? "",
    onChange: ({ target }: { target: HTMLInputElement }) =>
      setHub({ ...hub, [part]: target.value.trim() || (part === "name" ? "" : undefined) }),
  });
  return (
    <>
      {jobId && <ImportOutcome id={jobId} onBack={() => setJobId(undefined)} />}
      <Card className={jobId ? "hidden" : "max-w-2xl"}>
        <Form
          action={(form) =>
            startImport({ name, existing, source: { kind: "hub", ...hub }, public: form.has("public") })
          }
          onSuccess={({ id }) => setJobId(id)}
        >
          <TextField label="Repository" placeholder="cais/mmlu" required {...field("name")} />
          <div className="grid gap-4 sm:grid-cols-2">
            <TextField label="Subset" hint="If it has several." {...field("subset")} />
            <TextField
              label="Revision"
              hint="A branch, tag or commit. The newest by default."
              {...field("revision")}
            />
          </div>
          <DestinationFields
            value={{ name, existing }}
            onChange={choose}
            datasets={datasets}
            nameHint="A task finds its data by this name."
            publicHint="It matters only for a gated or private repository, which is otherwise close-hold."
          />
          <SubmitButton>Import</SubmitButton>
        </Form>
      </Card>
    </>
  );
}
