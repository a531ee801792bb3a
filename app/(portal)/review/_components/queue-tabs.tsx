import { ButtonLink } from "@/components/ui/button";
import { LinkTabs } from "@/components/ui/tabs";
import { REASON_KINDS } from "@/lib/core/review/suspect";
import { figure } from "@/lib/core/text/numbers";
import { type QueueRequest, type ReviewQueue, VIEWS } from "@/lib/features/review/schemas";
import { draftsHref, reviewHref } from "./review-href";
import { KINDS } from "./wording";

const VIEW_LABELS = { suspect: "Suspect", staged: "Staged", fine: "Found fine" };

export function QueueTabs({
  queue: { task, counts, drafts },
  view,
  kind,
}: { queue: ReviewQueue } & Partial<Pick<QueueRequest, "view" | "kind">>) {
  const withCount = (label: string, count: number) => `${label} (${figure(count)})`;
  const kinds = REASON_KINDS.filter((other) => counts[other] > 0 || other === kind);
  const views = VIEWS.map((other) => ({
    label: withCount(VIEW_LABELS[other], counts[other]),
    href: reviewHref(task.name, { view: other }),
    current: other === view,
  }));
  return (
    <div className="space-y-4">
      <LinkTabs
        label="Review"
        tabs={[
          ...views,
          ...(drafts
            ? [{ label: withCount("Drafts", drafts.waiting), href: draftsHref(drafts.build), current: false }]
            : []),
        ]}
      />
      {view === "suspect" && (kinds.length > 1 || kind) && (
        <nav aria-label="Reasons" className="flex flex-wrap gap-2">
          {[undefined, ...kinds].map((other) => (
            <ButtonLink
              key={other ?? "all"}
              size="sm"
              variant={other === kind ? "primary" : "secondary"}
              aria-current={other === kind ? "true" : undefined}
              href={reviewHref(task.name, { kind: other })}
            >
              {other ? withCount(KINDS[other].label, counts[other]) : "All reasons"}
            </ButtonLink>
          ))}
        </nav>
      )}
    </div>
  );
}
