import { ListChecks } from "lucide-react";
import { AddApproved, DraftButtons } from "@/app/(portal)/review/_components/draft-buttons";
import { QuestionView } from "@/app/(portal)/review/_components/question-view";
import { Reasons } from "@/app/(portal)/review/_components/review-card";
import { draftsHref, reviewHref } from "@/app/(portal)/review/_components/review-href";
import { buildHref } from "@/app/(portal)/task-builds/_components/links";
import { evaluateHref, nameFrom } from "@/app/(portal)/tasks/_components/links";
import { CloseHoldBadge } from "@/components/scores/close-hold-badge";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { PageHeader } from "@/components/ui/page-header";
import { Pager } from "@/components/ui/pager";
import { LinkTabs } from "@/components/ui/tabs";
import { DRAFT_LABELS, DRAFT_STATES } from "@/lib/core/task-building/drafts";
import { figure } from "@/lib/core/text/numbers";
import { DRAFTS_PER_PAGE, type Draft } from "@/lib/features/task-building/schemas";
import { api } from "@/lib/web/api";

export const metadata = { title: "Review queue" };

interface Props {
  params: Promise<{ name: string }>;
  searchParams: Promise<{ state?: string; offset?: string }>;
}

function DraftCard({ id, draft }: { id: string; draft: Draft }) {
  const { number, stem, choices, answer, source, passage, verdict, reviewer } = draft;
  return (
    <Card>
      <article aria-label={`Draft ${number}`} className="grid gap-x-10 gap-y-4 md:grid-cols-2">
        <div className="min-w-0 space-y-3">
          <h2 className="text-muted text-xs">Draft {number}</h2>
          <QuestionView question={{ stem, options: choices, keys: [answer], answers: [] }} />
          <Reasons reasons={draft.reasons} />
          {verdict && <p className="wrap-anywhere text-muted text-xs">The judge: {verdict}</p>}
          {reviewer && <p className="text-muted text-xs">Decided by {reviewer}.</p>}
          <DraftButtons id={id} draft={draft} />
        </div>
        <figure className="min-w-0 space-y-2">
          <figcaption className="wrap-anywhere text-muted text-xs">{source}</figcaption>
          <blockquote className="wrap-anywhere whitespace-pre-wrap border-l-2 pl-3">{passage}</blockquote>
        </figure>
      </article>
    </Card>
  );
}

export default async function DraftsPage({ params, searchParams }: Props) {
  const query = await searchParams;
  const state = DRAFT_STATES.find((known) => known === query.state) ?? "waiting";
  const offset = Math.max(0, Number(query.offset) | 0);
  const { build, counts, drafts } = await api.taskBuilds.drafts({
    id: await nameFrom(params),
    state,
    offset,
  });
  const { id, name } = build;
  const pageAt = (from: number) => `${draftsHref(name)}?state=${state}&offset=${Math.max(0, from)}`;
  return (
    <>
      <PageHeader
        title="Review queue"
        back={{ href: buildHref(id), label: name }}
        description="Exam questions that a model drafted. Check each against its passage: none is asked until it is approved and added."
        badges={<CloseHoldBadge />}
        actions={
          build.hasTask && (
            <>
              <ButtonLink variant="secondary" href={reviewHref(name)}>
                Review the task's questions
              </ButtonLink>
              <ButtonLink href={evaluateHref(name)}>Evaluate</ButtonLink>
            </>
          )
        }
      />
      {counts.approved > 0 && <AddApproved id={id} approved={counts.approved} />}
      <LinkTabs
        label="Drafts"
        tabs={DRAFT_STATES.map((other) => ({
          label: `${DRAFT_LABELS[other]} (${figure(counts[other])})`,
          href: `${draftsHref(name)}?state=${other}`,
          current: other === state,
        }))}
      />
      <div className="space-y-4">
        {drafts.map((draft) => (
          <DraftCard key={draft.number} id={id} draft={draft} />
        ))}
        {drafts.length === 0 && (
          <Card>
            <EmptyState icon={<ListChecks />} title="No drafts here" />
          </Card>
        )}
      </div>
      <Pager
        previous={offset > 0 ? pageAt(offset - DRAFTS_PER_PAGE) : null}
        next={offset + DRAFTS_PER_PAGE < counts[state] ? pageAt(offset + DRAFTS_PER_PAGE) : null}
      />
    </>
  );
}
