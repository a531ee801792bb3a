import { ListChecks } from "lucide-react";
import { ApplyChanges } from "@/app/(portal)/review/_components/apply-changes";
import { QueueTabs } from "@/app/(portal)/review/_components/queue-tabs";
import { Ranking } from "@/app/(portal)/review/_components/ranking";
import { ReviewCard } from "@/app/(portal)/review/_components/review-card";
import { reviewHref } from "@/app/(portal)/review/_components/review-href";
import { nameFrom, taskHref } from "@/app/(portal)/tasks/_components/links";
import { CloseHoldBadge } from "@/components/scores/close-hold-badge";
import { Callout } from "@/components/ui/callout";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { PageHeader } from "@/components/ui/page-header";
import { Pager } from "@/components/ui/pager";
import { REASON_KINDS } from "@/lib/core/review/suspect";
import { counted, figure } from "@/lib/core/text/numbers";
import { PAGE_SIZE, type ReviewQueue, VIEWS } from "@/lib/features/review/schemas";
import { attempt } from "@/lib/web/action";
import { api, requirePage } from "@/lib/web/api";

export const metadata = { title: "Review queue" };

interface Props {
  params: Promise<{ name: string }>;
  searchParams: Promise<Partial<Record<"view" | "kind" | "offset" | "index" | "run", string>>>;
}

const NOTHING = {
  suspect: "No suspect questions here",
  staged: "No changes are staged",
  fine: "No question is marked as fine",
};

const numberIn = (text = "") => (/^\d{1,9}$/.test(text) ? Number(text) : undefined);

function describeRanking({ ranking, dataset }: ReviewQueue): string {
  const data = `Version ${dataset.version} of ${dataset.name}`;
  if (!ranking) return `${data}.`;
  const evidence =
    ranking.models > 0
      ? `their text and the answers of ${counted(ranking.models, "model")}`
      : "their text alone, as no model has chosen among their options";
  return `${data}: ${counted(ranking.questions, "question")}, ranked by ${evidence}.`;
}

export default async function ReviewPage({ params, searchParams }: Props) {
  await requirePage("datasets:manage");
  const name = await nameFrom(params);
  const query = await searchParams;
  const view = VIEWS.find((known) => known === query.view) ?? "suspect";
  const kind = view === "suspect" ? REASON_KINDS.find((known) => known === query.kind) : undefined;
  const [offset = 0, index, run] = [query.offset, query.index, query.run].map(numberIn);
  const { data: queue, error } = await attempt(api.review.queue, { name, view, kind, offset, index, run });
  if (error) {
    return (
      <>
        <PageHeader title="Review queue" back={{ href: "/tasks", label: "Tasks" }} />
        <Callout tone="warning">{error.message}</Callout>
      </>
    );
  }
  const { task, dataset, ranking, counts, items } = queue;
  const single = index !== undefined;
  const total = counts[kind ?? view];
  const pageAt = (from: number) => reviewHref(name, { view, kind, offset: Math.max(0, from) });
  return (
    <>
      <PageHeader
        title="Review queue"
        back={{ href: taskHref(name), label: task.title ?? name }}
        description={describeRanking(queue)}
        badges={dataset.closeHold && <CloseHoldBadge />}
      />
      {queue.mayChange ? (
        <ApplyChanges name={name} version={dataset.version} staged={counts.staged} />
      ) : (
        <Callout tone="neutral">Only the owner of {dataset.name} can change its questions.</Callout>
      )}
      {!ranking?.current && (
        <Ranking key={ranking ? `${dataset.version} ${ranking.models}` : dataset.version} name={name} />
      )}
      <QueueTabs queue={queue} view={single ? undefined : view} kind={kind} />
      <div className="space-y-4">
        {items.map((item) => (
          <ReviewCard key={item.rowId} queue={queue} item={item} />
        ))}
        {items.length === 0 && (ranking || single || view !== "suspect") && (
          <Card>
            <EmptyState
              icon={<ListChecks />}
              title={single ? "That question is not in the task's present data" : NOTHING[view]}
            />
          </Card>
        )}
      </div>
      {!single && (
        <Pager
          previous={offset > 0 ? pageAt(offset - PAGE_SIZE) : null}
          next={offset + PAGE_SIZE < total ? pageAt(offset + PAGE_SIZE) : null}
        >
          {items.length > 0 && `${offset + 1} to ${offset + items.length} of ${figure(total)}`}
        </Pager>
      )}
    </>
  );
}
