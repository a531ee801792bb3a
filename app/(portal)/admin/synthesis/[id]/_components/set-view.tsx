"use client";

import { CircleStop, Copy, Download, Layers, ListChecks, Play, Trash2 } from "lucide-react";
import { useRouter } from "next/navigation";
import { TallyCards } from "@/app/(portal)/admin/synthesis/_components/tally-cards";
import { cancelSynthesis, deleteSynthesis, resumeSynthesis } from "@/app/(portal)/admin/synthesis/actions";
import { ActionButton } from "@/components/ui/action-button";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { ConfirmButton } from "@/components/ui/confirm-button";
import { JobProgressView } from "@/components/ui/job-progress";
import { PageHeader } from "@/components/ui/page-header";
import { useJobEvents } from "@/components/ui/use-job-events";
import { isLive } from "@/lib/core/jobs/progress";
import { countIn } from "@/lib/core/synthesis/outcomes";
import { figure } from "@/lib/core/text/numbers";
import type { SynthesisSummary } from "@/lib/features/synthesis/schemas";

const PAGES = "/admin/synthesis";

export function SetView({ stored }: { stored: SynthesisSummary }) {
  const router = useRouter();
  const { id, name, corpus } = stored;
  const url = isLive(stored.progress.status) ? `/api/v1/syntheses/${id}/events` : null;
  const { event, ...connection } = useJobEvents<SynthesisSummary>(url, () => router.refresh());
  const { progress, tally, accepted } = event ?? stored;
  const live = isLive(progress.status);
  const unfinished = progress.status !== "completed";
  const actions = (
    <>
      {live && (
        <ActionButton variant="secondary" icon={<CircleStop />} action={() => cancelSynthesis({ id })}>
          Stop
        </ActionButton>
      )}
      {!live && (unfinished || countIn(Object.values(tally), ["error"]) > 0) && (
        <ActionButton icon={<Play />} action={() => resumeSynthesis({ id })}>
          {unfinished ? "Resume" : "Retry errors"}
        </ActionButton>
      )}
      <ButtonLink
        href={`${PAGES}/${id}/pairs`}
        icon={<ListChecks />}
        variant={unfinished ? "secondary" : "primary"}
      >
        Review pairs
      </ButtonLink>
      {!live && accepted > 0 && (
        <ButtonLink
          href={`/admin/training-sets/new?${new URLSearchParams({ pairs: name ?? "" })}`}
          variant="secondary"
          icon={<Layers />}
        >
          Make a training set
        </ButtonLink>
      )}
      <ButtonLink download href={`/api/v1/syntheses/${id}/export`} variant="secondary" icon={<Download />}>
        Export
      </ButtonLink>
      <ButtonLink href={`${PAGES}/new?like=${id}`} variant="secondary" icon={<Copy />}>
        Copy settings
      </ButtonLink>
      <ConfirmButton
        icon={<Trash2 />}
        title="Delete these pairs?"
        description="Their reviews go with them. Training sets that were built from them stay as they are."
        confirmLabel="Delete pairs"
        action={() => deleteSynthesis({ id })}
        onSuccess={() => router.push(PAGES)}
      >
        Delete
      </ConfirmButton>
    </>
  );
  return (
    <>
      <PageHeader
        back={{ href: PAGES, label: "Synthetic Q&A" }}
        title={name ?? "Trial"}
        description={`${figure(accepted)} accepted from ${corpus.name}`}
        actions={name !== null && actions}
      />
      <Card>
        <JobProgressView progress={progress} {...connection} />
      </Card>
      <TallyCards tally={tally} />
    </>
  );
}
