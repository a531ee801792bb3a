"use client";

import { Card } from "@/components/ui/card";
import { TextAreaField } from "@/components/ui/field";
import { Form, SubmitButton } from "@/components/ui/form";
import { saveDocumentSites } from "../actions";

export function SitesForm({ sites }: { sites: string[] }) {
  return (
    <Card title="Document sites">
      <Form
        action={(form) => saveDocumentSites({ sites: String(form.get("sites")).match(/[^\s,]+/g) ?? [] })}
        success="Sites saved."
      >
        <TextAreaField
          label="Allowed sites"
          name="sites"
          mono
          defaultValue={sites.join("\n")}
          hint="Trainers may fetch documents into a corpus from these sites alone. Write one a line, as https://example.org."
        />
        <SubmitButton>Save sites</SubmitButton>
      </Form>
    </Card>
  );
}
