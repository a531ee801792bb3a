"use client";

import { FlaskConical } from "lucide-react";
import { OwnJob } from "@/app/(portal)/_components/own-job";
import { importResult } from "@/app/(portal)/datasets/actions";
import { Button, ButtonLink } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Card } from "@/components/ui/card";
import { useAction } from "@/components/ui/use-action";
import { counted } from "@/lib/core/text/numbers";
import { describeSplits } from "@/lib/features/datasets/schemas";
import { Findings } from "./findings";

/** Follows an import to its end, and shows what it stored and what it skipped. */
export function ImportOutcome({ id, onBack }: { id: string; onBack(): void }) {
  const { run: readResult, data: result, error } = useAction(() => importResult({ id }));
  if (error) {
    const back = (
      <Button variant="secondary" onClick={onBack}>
        Go back
      </Button>
    );
    return (
      <Callout tone="danger" title="Nothing was imported" action={back}>
        {error.message}
      </Callout>
    );
  }
  if (!result) {
    return (
      <Card title="Importing" description="It goes on if you leave this page.">
        <OwnJob id={id} onEnd={() => readResult()} />
      </Card>
    );
  }
  const { name, task, rows, version, closeHold, splits } = result;
  return (
    <>
      <Card
        title={`Imported ${counted(rows, "row")} into ${name}`}
        description={`Version ${version} is ${closeHold ? "close-hold" : "public"}. Rows in each split: ${describeSplits(splits)}.`}
      >
        <div className="flex flex-wrap gap-2">
          {task && (
            <ButtonLink href={`/evaluations/new?${new URLSearchParams({ task })}`} icon={<FlaskConical />}>
              Evaluate a model on it
            </ButtonLink>
          )}
          <ButtonLink href={`/datasets/${result.id}`} variant={task ? "secondary" : "primary"}>
            Open the dataset
          </ButtonLink>
        </div>
      </Card>
      <Findings {...result} />
    </>
  );
}
