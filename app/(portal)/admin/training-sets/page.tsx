import { Layers, Plus } from "lucide-react";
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
import { describeRows, KIND_LABELS, type TrainingSet } from "@/lib/features/training-sets/schemas";
import { api } from "@/lib/web/api";
import { SETS } from "./_components/links";

export const metadata = { title: "Training sets" };

function cellsOf({ id, name, kind, recipe, report, progress, createdAt }: TrainingSet) {
  return [
    <Link key="name" className="link wrap-anywhere" href={`${SETS}/${id}`} prefetch={false}>
      {name}
    </Link>,
    KIND_LABELS[kind],
    recipe.sources.map((source) => source.name).join(", "),
    report ? describeRows(report) : <StatusBadge key="status" status={progress.status} />,
    <Time key="made" value={createdAt} />,
  ];
}

export default async function TrainingSetsPage({ searchParams }: ListPageProps) {
  const sets = await api.trainingSets.list();
  const { list, rows } = pageOf(sets, await searchParams, {
    text: ({ name, kind, recipe }) => [name, KIND_LABELS[kind], ...recipe.sources.map(({ name }) => name)],
    sorts: {
      "-made": ({ createdAt }) => createdAt,
      name: ({ name }) => name,
      holds: ({ kind }) => KIND_LABELS[kind],
    },
  });
  const newSet = (
    <ButtonLink href={`${SETS}/new`} icon={<Plus />}>
      New training set
    </ButtonLink>
  );
  return (
    <>
      <PageHeader
        title="Training sets"
        description="Rows that are ready to train on: mixed, free of duplicates, and checked against the evaluation tasks."
        actions={sets.length > 0 && newSet}
      />
      <List
        list={list}
        of="training sets"
        empty={
          <EmptyState icon={<Layers />} title="No training sets yet" action={newSet}>
            Make one from synthetic pairs, a corpus's text, imported instruction data or preferences.
          </EmptyState>
        }
      >
        <Card flush>
          <PlainTable
            text
            label="Training sets"
            head={["Name", "Holds", "Made from", "Rows", "Made"]}
            rows={rows.map((set) => ({ key: set.id, cells: cellsOf(set) }))}
          />
        </Card>
      </List>
    </>
  );
}
