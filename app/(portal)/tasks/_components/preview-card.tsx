"use client";

import { Check, ChevronLeft, ChevronRight } from "lucide-react";
import Link from "next/link";
import { PromptView, visibleToken } from "@/components/scores/prompt-view";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Card } from "@/components/ui/card";
import { CheckboxField } from "@/components/ui/field";
import { TextBlock } from "@/components/ui/text-block";
import type { QuestionPreview } from "@/lib/features/tasks/schemas";
import { supplyHref } from "./links";
import { type Preview, usePreview } from "./use-preview";

const showSpace = (text: string) => text.replace(/^\s+/, visibleToken);

function Answers({ choices, targets, sharedContinuation }: NonNullable<QuestionPreview["question"]>) {
  const heading = "mb-1 font-medium text-muted text-xs";
  if (!choices) {
    return (
      <div>
        <p className={heading}>Key</p>
        <TextBlock>{targets.join("\n")}</TextBlock>
      </div>
    );
  }
  return (
    <div>
      <p className={heading}>
        {sharedContinuation === null
          ? "Choices"
          : `Each choice ends the prompt, and “${sharedContinuation}” is scored after it`}
      </p>
      <ul aria-label="Choices" className="divide-y rounded-lg border">
        {choices.map(({ text, right }, place) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: two choices may have the same text
          <li key={place} className="flex items-center justify-between gap-3 px-3.5 py-1.5">
            <span className="wrap-anywhere whitespace-pre-wrap font-mono text-[13px] text-strong">
              {showSpace(text)}
            </span>
            {right && (
              <Badge tone="success" icon={<Check />}>
                Key
              </Badge>
            )}
          </li>
        ))}
      </ul>
    </div>
  );
}

function NoRows({ task: { kind, members, data, wanted } }: QuestionPreview) {
  if (kind === "group") return <p className="wrap-anywhere">This group runs: {members.join(", ")}.</p>;
  return (
    <p className="wrap-anywhere text-muted">
      {data === "hub"
        ? "The data is on the Hugging Face Hub. Save the task and download it to see its prompts, or "
        : `No dataset is named “${wanted?.name}”. Correct dataset_path, or `}
      {wanted && (
        <Link className="link" href={supplyHref(wanted)} target="_blank">
          supply the data
        </Link>
      )}
      .
    </p>
  );
}

/** The editor shows errors itself, at their line. */
export function PreviewCard({ data, error, view, setView, inEditor }: Preview & { inEditor?: boolean }) {
  const question = data?.question;
  // After an error the question on show is an earlier one, and stepping goes on from the one that failed.
  const index = question?.last && !error ? Math.min(view.index, question.index) : view.index;
  const step = (by: number) => setView({ ...view, index: index + by });
  const arrow = { variant: "secondary", size: "sm" } as const;
  return (
    <Card
      title="Preview"
      description={
        question && `Question ${question.index + 1}, from row ${question.position + 1} of its data`
      }
      actions={
        question && (
          <>
            <CheckboxField
              label="As chat"
              className="mr-2"
              checked={view.chat}
              onChange={(event) => setView({ index, chat: event.target.checked })}
            />
            <Button
              {...arrow}
              aria-label="Previous question"
              icon={<ChevronLeft />}
              disabled={index === 0}
              onClick={() => step(-1)}
            />
            <Button
              {...arrow}
              aria-label="Next question"
              icon={<ChevronRight />}
              disabled={question.last}
              onClick={() => step(1)}
            />
          </>
        )
      }
    >
      <section aria-label="Preview" className="space-y-3">
        {error && !inEditor && <Callout tone="danger">{error.message}</Callout>}
        {error && inEditor && (
          <Callout tone="neutral">
            {question ? "This is the last preview that worked." : "Correct the error to see a prompt."}
          </Callout>
        )}
        {!data && !error && <p className="text-muted">Rendering…</p>}
        {data && !question && !error && <NoRows {...data} />}
        {question && (
          <>
            {/* Reversed, so that it opens at the question and not at the first example. */}
            {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls by keyboard */}
            <div tabIndex={0} className="flex max-h-[26rem] flex-col-reverse overflow-y-auto">
              <PromptView prompt={question.prompt} />
            </div>
            <Answers {...question} />
          </>
        )}
      </section>
    </Card>
  );
}

export function StoredPreview({ name }: { name: string }) {
  return <PreviewCard {...usePreview(name)} />;
}
