"use client";

import { useRouter } from "next/navigation";
import { useEffect, useRef } from "react";
import { Card } from "@/components/ui/card";
import { JobProgressView } from "@/components/ui/job-progress";
import { useJobEvents } from "@/components/ui/use-job-events";
import type { TrainingEvent } from "@/lib/features/training/schemas";

/** The server draws the rest of the page, and does so again whenever the job has changed. */
export function LiveProgress({ id, revision, progress }: { id: string } & Omit<TrainingEvent, "state">) {
  const router = useRouter();
  const { event, ...trouble } = useJobEvents<TrainingEvent>(`/api/v1/training/${id}/events`);
  const drawn = useRef(revision);
  useEffect(() => {
    if (!event || event.revision === drawn.current) return;
    drawn.current = event.revision;
    router.refresh();
  }, [event, router]);
  return (
    <Card>
      <JobProgressView progress={event?.progress ?? progress} {...trouble} />
    </Card>
  );
}

/** A reversed column starts at its end, and stays there as lines arrive unless the reader has scrolled. */
export function LogView({ text }: { text: string }) {
  return (
    <section
      aria-label="Log"
      // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
      tabIndex={0}
      className="flex max-h-80 flex-col-reverse overflow-auto rounded-lg bg-page p-3.5 ring-1 ring-line ring-inset"
    >
      <pre className="wrap-anywhere whitespace-pre-wrap font-mono text-strong text-xs leading-relaxed">
        {text}
      </pre>
    </section>
  );
}
