"use client";

import { useState } from "react";
import { CheckboxField, SelectField } from "@/components/ui/field";
import { PROFILES, type ProfileName } from "@/lib/core/corpus/document";
import { PROFILE_HINTS, PROFILE_LABELS } from "./wording";

export const cleaningOf = (form: FormData) => ({
  profile: form.get("profile") as ProfileName,
  ocr: form.has("ocr"),
});

export function CleaningFields({ profile = "standard", ocr }: { profile?: ProfileName; ocr?: boolean }) {
  const [chosen, setChosen] = useState(profile);
  return (
    <>
      <SelectField
        label="Cleaning profile"
        name="profile"
        value={chosen}
        onChange={({ target }) => setChosen(target.value as ProfileName)}
        hint={PROFILE_HINTS[chosen]}
      >
        {PROFILES.map((name) => (
          <option key={name} value={name}>
            {PROFILE_LABELS[name]}
          </option>
        ))}
      </SelectField>
      <CheckboxField
        label="Read pages without text by OCR"
        name="ocr"
        defaultChecked={ocr}
        hint="For scans in English. It takes some seconds a page."
      />
    </>
  );
}
