import { useEffect, useRef } from "react";
import { PairCard } from "@/app/(portal)/admin/synthesis/_components/pair-card";
import { TallyCards } from "@/app/(portal)/admin/synthesis/_components/tally-cards";
import { cancelSynthesis, readPairs, readSynthesis } from "@/app/(portal)/admin/synthesis/actions";
import { ActionButton } from "@/components/ui/action-button";
import { Callout } from "@/components/ui/callout";
import { Card } from "@/components/ui/card";
import { JobProgressView } from "@/components/ui/job-progress";
import { useAction } from "@/components/ui/use-action";
import { useJobEvents } from "@/components/ui/use-job-events";
import { isLive } from "@/lib/core/jobs/progress";
import { describeEstimate } from "@/lib/core/synthesis/report";
import type { SynthesisSummary } from "@/lib/features/synthesis/schemas";

export function Trial({ id }: { id: string }) {
  const section = useRef<HTMLElement>(null);
  const detail = useAction(readSynthesis);
  const listed = useAction(readPairs);
  const { event, ...connection } = useJobEvents<SynthesisSummary>(`/api/v1/syntheses/${id}/events`, () => {
    detail.run({ id });
    listed.run({ id, limit: 200 });
  });
  useEffect(() => void section.current?.scrollIntoView(), []);
  const error = detail.error ?? listed.error;
  const stop = event && isLive(event.progress.status) && (
    <ActionButton variant="secondary" size="sm" action={() => cancelSynthesis({ id })}>
      Stop
    </ActionButton>
  );
  return (
    <section ref={section} aria-label="Trial" className="space-y-6">
      <Card title="Trial" actions={stop}>
        <JobProgressView progress={event?.progress} {...connection} />
      </Card>
      {error && <Callout tone="danger">{error.message}</Callout>}
      {detail.data?.estimate && <Callout title="Estimate">{describeEstimate(detail.data.estimate)}</Callout>}
      {event && <TallyCards tally={event.tally} />}
      {listed.data?.pairs.map((pair) => (
        <PairCard key={pair.id} stored={pair} />
      ))}
    </section>
  );
}
