import { Plus, Sparkles } from "lucide-react";
import Link from "next/link";
import { draftsHref } from "@/app/(portal)/review/_components/review-href";
import { evaluateHref } from "@/app/(portal)/tasks/_components/links";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { List } from "@/components/ui/list";
import { PageHeader } from "@/components/ui/page-header";
import { PlainTable } from "@/components/ui/plain-table";
import { StatusBadge } from "@/components/ui/status-badge";
import { Time } from "@/components/ui/time";
import { isLive } from "@/lib/core/jobs/progress";
import { type ListPageProps, pageOf } from "@/lib/core/listing";
import { FORMS } from "@/lib/core/task-building/forms";
import { counted } from "@/lib/core/text/numbers";
import type { BuildSummary } from "@/lib/features/task-building/schemas";
import { api } from "@/lib/web/api";
import { BuildProgress } from "./_components/controls";
import { BUILDS, buildHref } from "./_components/links";

export const metadata = { title: "Tasks from a corpus" };

/** A browser holds only six streams to one site. */
const FOLLOWED = 3;

function cellsOf({ id, name, form, corpus, made, progress, hasTask, createdAt }: BuildSummary) {
  const link = { variant: "ghost", size: "sm" } as const;
  return [
    <Link key="name" className="link wrap-anywhere" href={buildHref(id)} prefetch={false}>
      {name}
    </Link>,
    FORMS[form].label,
    corpus,
    made === null ? (
      <StatusBadge key="status" status={progress.status} />
    ) : (
      counted(made, form === "exam" ? "draft" : "question")
    ),
    <Time key="made" value={createdAt} />,
    <div key="next" className="flex justify-end gap-1">
      {form === "exam" && made !== null && (
        <ButtonLink {...link} href={draftsHref(name)}>
          Review drafts
        </ButtonLink>
      )}
      {hasTask && (
        <ButtonLink {...link} href={evaluateHref(name)}>
          Evaluate
        </ButtonLink>
      )}
    </div>,
  ];
}

export default async function BuildsPage({ searchParams }: ListPageProps) {
  const builds = await api.taskBuilds.list();
  const { list, rows } = pageOf(builds, await searchParams, {
    text: ({ name, form, corpus, progress }) => [name, FORMS[form].label, corpus, progress.status],
    sorts: {
      "-started": ({ createdAt }) => createdAt,
      name: ({ name }) => name,
      form: ({ form }) => FORMS[form].label,
      corpus: ({ corpus }) => corpus,
      "-built": ({ made }) => made,
    },
  });
  const live = builds.filter(({ progress }) => isLive(progress.status)).slice(0, FOLLOWED);
  const newBuild = (
    <ButtonLink href={`${BUILDS}/new`} icon={<Plus />}>
      Build tasks
    </ButtonLink>
  );
  const next = <span className="sr-only">Next step</span>;
  return (
    <>
      <PageHeader
        title="Tasks from a corpus"
        back={{ href: "/tasks", label: "Tasks" }}
        description="Close-hold tasks made from your own publications, and checked for shortcuts."
        actions={builds.length > 0 && newBuild}
      />
      {live.map((build) => (
        <Card key={build.id} title={build.name}>
          <BuildProgress build={build} />
        </Card>
      ))}
      <List
        list={list}
        of="built tasks"
        empty={
          <EmptyState icon={<Sparkles />} title="No task has been built yet" action={newBuild}>
            Two forms need no model, and take seconds.
          </EmptyState>
        }
      >
        <Card flush>
          <PlainTable
            text
            label="Built tasks"
            head={["Name", "Form", "Corpus", "Built", "Started", next]}
            rows={rows.map((build) => ({ key: build.id, cells: cellsOf(build) }))}
          />
        </Card>
      </List>
    </>
  );
}
