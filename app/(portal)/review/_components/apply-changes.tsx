"use client";

import { useState } from "react";
import { apply } from "@/app/(portal)/review/actions";
import { ButtonLink } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { ConfirmButton } from "@/components/ui/confirm-button";
import { counted } from "@/lib/core/text/numbers";
import type { Repair } from "@/lib/features/review/schemas";

function Applied({ repair: { version, changed, retired, evaluations } }: { repair: Repair }) {
  const links = evaluations.map(({ id, task, runs }) => (
    <ButtonLink key={id} variant="secondary" size="sm" href={`/evaluations/${id}`}>
      Rescoring of {counted(runs, "run")} on {task}
    </ButtonLink>
  ));
  return (
    <div role="status">
      <Callout tone="success" title={`Version ${version} is now in use`} action={links.length > 0 && links}>
        {counted(changed, "question")} changed, {retired} retired.{" "}
        {links.length > 0 ? "The earlier runs are kept as they were." : "There are no runs to rescore."}
      </Callout>
    </div>
  );
}

export function ApplyChanges({ name, version, staged }: { name: string; version: number; staged: number }) {
  const [repair, setRepair] = useState<Repair>();
  const changes = counted(staged, "change");
  if (staged === 0) return repair && <Applied repair={repair} />;
  return (
    <Callout
      title={`${changes} staged`}
      action={
        <ConfirmButton
          variant="primary"
          size="sm"
          destructive={false}
          title={`Apply ${changes} as version ${version + 1}?`}
          description="Every task that reads this dataset will use the new version. Stored runs are rescored as new runs, and the models are asked again only where a prompt has changed."
          confirmLabel="Apply and rescore"
          action={() => apply({ name, version })}
          onSuccess={setRepair}
        >
          Apply changes
        </ConfirmButton>
      }
    >
      No question or score changes until you apply {staged === 1 ? "it" : "them"}.
    </Callout>
  );
}
