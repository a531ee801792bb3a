import { Filter, Plus } from "lucide-react";
import Link from "next/link";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { List } from "@/components/ui/list";
import { PageHeader } from "@/components/ui/page-header";
import { PlainTable } from "@/components/ui/plain-table";
import { StatusBadge } from "@/components/ui/status-badge";
import { Time } from "@/components/ui/time";
import { type ListPageProps, pageOf } from "@/lib/core/listing";
import { figure } from "@/lib/core/text/numbers";
import { type CurationSummary, describeChoice } from "@/lib/features/curation/schemas";
import { api } from "@/lib/web/api";

export const metadata = { title: "Curation" };

function cellsOf({ id, name, source, recipe, progress, createdAt }: CurationSummary) {
  return [
    <Link key="name" className="link wrap-anywhere" href={`/curation/${id}`} prefetch={false}>
      {name}
    </Link>,
    source.name,
    describeChoice(recipe),
    progress.status === "completed" ? (
      figure(recipe.size)
    ) : (
      <StatusBadge key="status" status={progress.status} />
    ),
    <Time key="made" value={createdAt} />,
  ];
}

export default async function CurationsPage({ searchParams }: ListPageProps) {
  const curations = await api.curation.list();
  const { list, rows } = pageOf(curations, await searchParams, {
    text: ({ name, source, progress }) => [name, source.name, progress.status],
    sorts: {
      "-made": ({ createdAt }) => createdAt,
      name: ({ name }) => name,
      source: ({ source }) => source.name,
      "-records": ({ recipe }) => recipe.size,
    },
  });
  const start = (
    <ButtonLink href="/curation/new" icon={<Plus />}>
      New curation
    </ButtonLink>
  );
  return (
    <>
      <PageHeader
        title="Curation"
        description="Cuts a large dataset down to a small one that covers the same topics."
        actions={curations.length > 0 && start}
      />
      <List
        list={list}
        of="curations"
        empty={
          <EmptyState icon={<Filter />} title="Nothing curated yet" action={start}>
            Choose a dataset and a size. The result is a dataset and a task, with a report on its topics.
          </EmptyState>
        }
      >
        <Card flush>
          <PlainTable
            text
            label="Curations"
            head={["Name", "Source", "Selection", "Records", "Made"]}
            rows={rows.map((curation) => ({ key: curation.id, cells: cellsOf(curation) }))}
          />
        </Card>
      </List>
    </>
  );
}
