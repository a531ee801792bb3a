"use client";

import { useState } from "react";
import { OwnJob } from "@/app/(portal)/_components/own-job";
import { checkData, cleanSet } from "@/app/(portal)/admin/training/new/actions";
import { ActionButton } from "@/components/ui/action-button";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { LiveJobProgress } from "@/components/ui/job-progress";
import type { StageData } from "@/lib/core/recipes/recipe";
import { figure } from "@/lib/core/text/numbers";
import { useAnswer } from "./use-answer";

interface DataCheckProps {
  data: StageData;
  /** Null where long rows are split. */
  sequenceLength: number | null;
  /** Changes when the form is refused, which a new task may have caused. */
  round: number;
  onCleaned: (data: StageData) => void;
}

/** Runs the contamination gate on a stage's data, and offers a cleaned set if it stops any row. */
export function DataCheck({ data, sequenceLength, round, onCleaned }: DataCheckProps) {
  const [asked, setAsked] = useState(0);
  const [failed, setFailed] = useState(false);
  const [cleaning, setCleaning] = useState<string>();
  const { data: check, error } = useAnswer(checkData, { data }, round + asked);

  function askAgain() {
    setFailed(false);
    setAsked(asked + 1);
  }

  if (cleaning) {
    return (
      <LiveJobProgress
        url={`/api/v1/training-sets/${cleaning}/events`}
        onEnd={({ status }) => status === "completed" && onCleaned({ type: "set", id: cleaning })}
      />
    );
  }
  if (error) return <Callout tone="danger">{error.message}</Callout>;
  if (!check) return <p className="text-muted">Checking against today's tasks…</p>;
  if (check.state === "checking") {
    return (
      <div className="space-y-2">
        <OwnJob
          id={check.jobId}
          onEnd={({ status }) => (status === "completed" ? askAgain() : setFailed(true))}
        />
        {failed && (
          <Button variant="secondary" size="sm" onClick={askAgain}>
            Check again
          </Button>
        )}
      </div>
    );
  }
  if (check.state === "stopped") {
    const clean = (
      <ActionButton
        size="sm"
        variant="secondary"
        action={() => cleanSet({ data })}
        onSuccess={({ id }) => setCleaning(id)}
      >
        Use a cleaned set
      </ActionButton>
    );
    return (
      <Callout tone="danger" action={clean}>
        {check.message}
      </Callout>
    );
  }
  const tooLong = sequenceLength !== null && check.longestTokens > sequenceLength;
  const longRow = `The longest row has about ${figure(check.longestTokens)} tokens. A row that is longer than the sequence length stops the job, unless the further settings say "excess_length_strategy: drop".`;
  return (
    <div role="status" className="space-y-2">
      <p className="text-muted">No row quotes an evaluation question that is stored here.</p>
      {[...(tooLong ? [longRow] : []), ...check.warnings].map((warning) => (
        <Callout key={warning} tone="warning">
          {warning}
        </Callout>
      ))}
    </div>
  );
}
