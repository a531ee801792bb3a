"use client";

import { Card } from "@/components/ui/card";
import { SelectField, TextAreaField, TextField } from "@/components/ui/field";
import { Form, SubmitButton } from "@/components/ui/form";
import { BANNER_COLORS, type Markings } from "@/lib/features/settings/schemas";
import { saveMarkings } from "../actions";

export function MarkingsForm({ markings }: { markings: Markings }) {
  return (
    <Card title="Banner and notice">
      <Form action={(form) => saveMarkings(Object.fromEntries(form) as Markings)} success="Saved.">
        <div className="grid grid-cols-[1fr_8rem] gap-4">
          <TextField
            label="Classification banner"
            name="banner"
            defaultValue={markings.banner}
            hint="Marks every page, print and export. Leave it empty for none."
          />
          <SelectField label="Colour" name="bannerColor" defaultValue={markings.bannerColor}>
            {BANNER_COLORS.map((color) => (
              <option key={color}>{color}</option>
            ))}
          </SelectField>
        </div>
        <TextAreaField
          label="Consent notice"
          name="consentNotice"
          defaultValue={markings.consentNotice}
          hint="Must be accepted before each sign-in. Leave it empty for none."
        />
        <SubmitButton>Save banner and notice</SubmitButton>
      </Form>
    </Card>
  );
}
