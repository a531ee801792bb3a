"use client";

import { ActionButton } from "@/components/ui/action-button";
import { ConfirmButton } from "@/components/ui/confirm-button";
import type { DocumentStatus } from "@/lib/core/corpus/document";
import { counted } from "@/lib/core/text/numbers";
import type { DocumentSummary } from "@/lib/features/corpus/schemas";
import { decide } from "../actions";

interface DecisionsProps {
  corpusId: string;
  documents: Pick<DocumentSummary, "id" | "status">[];
  onSuccess?: () => void;
}

/** The buttons that apply to any of these documents, each acting on those that it applies to. */
export function Decisions({ corpusId, documents, onSuccess }: DecisionsProps) {
  function choice(decision: "use" | "exclude" | "undo", ...statuses: DocumentStatus[]) {
    const ids = documents.filter(({ status }) => statuses.includes(status)).map(({ id }) => id);
    const action = () => decide({ id: corpusId, documents: ids, decision });
    return { count: ids.length, button: { action, onSuccess, variant: "secondary" as const } };
  }
  const release = choice("use", "held");
  const others = {
    "Use anyway": choice("use", "duplicate", "superseded"),
    Exclude: choice("exclude", "ready", "held", "duplicate", "superseded"),
    "Take back in": choice("undo", "excluded"),
  };
  return (
    <>
      {release.count > 0 && (
        <ConfirmButton
          title={`Release ${counted(release.count, "marked document")}?`}
          description="A released document is searched, exported, sent to model servers and trained on like any other. The audit log records who released it."
          confirmLabel="Release for use"
          {...release.button}
        >
          Release
        </ConfirmButton>
      )}
      {Object.entries(others).map(
        ([label, { count, button }]) =>
          count > 0 && (
            <ActionButton key={label} {...button}>
              {label}
            </ActionButton>
          ),
      )}
    </>
  );
}
