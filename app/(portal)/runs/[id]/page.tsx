import { Download, SearchX } from "lucide-react";
import { reviewHref } from "@/app/(portal)/review/_components/review-href";
import { AnswerEvidence } from "@/components/scores/answer-evidence";
import { CloseHoldBadge } from "@/components/scores/close-hold-badge";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { PageHeader } from "@/components/ui/page-header";
import { Pager } from "@/components/ui/pager";
import { can } from "@/lib/core/access/actor";
import { ANSWER_STATES } from "@/lib/core/scoring/summary";
import { api, currentUser } from "@/lib/web/api";
import { AnswerCard } from "./_components/answer-card";
import { AuditFilters } from "./_components/audit-filters";
import { auditHref } from "./_components/audit-href";
import { ClosedBookScore } from "./_components/closed-book-score";
import { DeleteRun } from "./_components/delete-run";
import { RunOverview } from "./_components/run-overview";

export const metadata = { title: "Question audit" };

interface AuditPageProps {
  params: Promise<{ id: string }>;
  searchParams: Promise<Partial<Record<"state" | "subject" | "text" | "after" | "before", string>>>;
}

export default async function AuditPage({ params, searchParams }: AuditPageProps) {
  const id = Number((await params).id);
  const { state, subject, text, after, before } = await searchParams;
  const filter = { state: ANSWER_STATES.find((known) => known === state), subject, text };
  const { run, subjects, mayExport, mayDelete, answers, next, previous } = await api.answers.list({
    id,
    ...filter,
    after,
    before,
  });
  const reviews = can(await currentUser(), "datasets:manage");
  const filtered = Object.values(filter).some(Boolean);
  return (
    <>
      <PageHeader
        title="Question audit"
        back={{ href: `/evaluations/${run.evaluationId}`, label: "Evaluation" }}
        badges={run.task.closeHold && <CloseHoldBadge />}
        actions={
          <>
            {reviews && (
              <ButtonLink href={reviewHref(run.task.name)} variant="secondary">
                Review queue
              </ButtonLink>
            )}
            {mayExport && (
              <ButtonLink href={`/api/v1/runs/${id}/export`} download variant="secondary" icon={<Download />}>
                Download answers
              </ButtonLink>
            )}
            {mayDelete && <DeleteRun id={id} evaluationId={run.evaluationId} />}
          </>
        }
      />
      <RunOverview run={run} />
      <ClosedBookScore run={run} />
      {run.summary?.confusion && (
        <Card flush>
          <details open={run.verdicts.length > 0 && !filtered && !previous}>
            <summary className="px-5 py-3 font-medium text-strong">How the answers fall</summary>
            <AnswerEvidence confusion={run.summary.confusion} />
          </details>
        </Card>
      )}
      <AuditFilters run={run} filter={filter} subjects={subjects} />
      <div className="space-y-4">
        {answers.map((answer) => (
          <AnswerCard
            key={answer.key}
            answer={answer}
            runId={id}
            shots={run.shots}
            reviewHref={reviews ? reviewHref(run.task.name, { run: id, index: answer.index }) : undefined}
          />
        ))}
        {answers.length === 0 && (
          <Card>
            <EmptyState
              icon={<SearchX />}
              title={filtered ? "No question matches" : "No answers yet"}
              action={
                <ButtonLink
                  variant="secondary"
                  href={filtered ? `/runs/${id}` : `/evaluations/${run.evaluationId}`}
                >
                  {filtered ? "Clear the filters" : "Follow the evaluation"}
                </ButtonLink>
              }
            />
          </Card>
        )}
      </div>
      <Pager
        first={previous && auditHref(id, filter)}
        previous={previous && auditHref(id, { ...filter, before: previous })}
        next={next && auditHref(id, { ...filter, after: next })}
      />
    </>
  );
}
