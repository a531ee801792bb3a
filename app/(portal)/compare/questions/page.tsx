import { SearchX } from "lucide-react";
import { notFound } from "next/navigation";
import { questionsHref } from "@/app/(portal)/compare/_components/questions-href";
import { AnswerCard } from "@/app/(portal)/runs/[id]/_components/answer-card";
import { CloseHoldBadge } from "@/components/scores/close-hold-badge";
import { ModelName } from "@/components/scores/model-name";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { PageHeader } from "@/components/ui/page-header";
import { Pager } from "@/components/ui/pager";
import { LinkTabs } from "@/components/ui/tabs";
import { DIRECTIONS } from "@/lib/features/comparisons/schemas";
import { api } from "@/lib/web/api";

export const metadata = { title: "Questions gained and lost" };

type Query = Partial<Record<"first" | "second" | "change" | "subject" | "after", string>>;

export default async function ChangedQuestionsPage({ searchParams }: { searchParams: Promise<Query> }) {
  const { subject, after, ...given } = await searchParams;
  const change = DIRECTIONS.find((known) => known === given.change) ?? notFound();
  const query = { first: Number(given.first), second: Number(given.second), change, subject };
  const { first, second, pairs, next } = await api.comparisons.questions({
    ...query,
    after: Number(after ?? -1),
  });
  const where = `${first.task.title ?? first.task.name}${subject ? `, ${subject.replaceAll("_", " ")}` : ""}`;
  return (
    <>
      <PageHeader
        title={`Questions ${change}`}
        description={`${where}: those that only the ${change === "lost" ? "first" : "second"} run got right.`}
        back={{ href: `/compare?first=${first.id}&second=${second.id}`, label: "Comparison" }}
        badges={first.task.closeHold && <CloseHoldBadge />}
      />
      <LinkTabs
        label="Change"
        tabs={DIRECTIONS.map((direction) => ({
          label: direction === "lost" ? "Lost" : "Gained",
          href: questionsHref({ ...query, change: direction }),
          current: direction === change,
        }))}
      />
      {pairs.map((pair) => (
        <div key={pair.first.key} className="grid gap-4 md:grid-cols-2">
          <AnswerCard
            answer={pair.first}
            shots={first.shots}
            by={
              <>
                First: <ModelName model={first.model} />
              </>
            }
          />
          <AnswerCard
            answer={pair.second}
            shots={second.shots}
            by={
              <>
                Second: <ModelName model={second.model} />
              </>
            }
          />
        </div>
      ))}
      {pairs.length === 0 && (
        <Card>
          <EmptyState icon={<SearchX />} title={`No question was ${change}`} />
        </Card>
      )}
      <Pager
        first={after && questionsHref(query)}
        next={next === null ? null : questionsHref({ ...query, after: next })}
      />
    </>
  );
}
