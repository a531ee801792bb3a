import { Layers, Plus } from "lucide-react";
import Link from "next/link";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { PageHeader } from "@/components/ui/page-header";
import { PlainTable } from "@/components/ui/plain-table";
import { StatusBadge } from "@/components/ui/status-badge";
import { Time } from "@/components/ui/time";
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

export default async function TrainingSetsPage() {
  const sets = await api.trainingSets.list();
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
      <Card flush>
        {sets.length > 0 ? (
          <PlainTable
            text
            label="Training sets"
            head={["Name", "Holds", "Made from", "Rows", "Made"]}
            rows={sets.map((set) => ({ key: set.id, cells: cellsOf(set) }))}
          />
        ) : (
          <EmptyState icon={<Layers />} title="No training sets yet" action={newSet}>
            Make one from synthetic pairs, a corpus's text, imported instruction data or preferences.
          </EmptyState>
        )}
      </Card>
    </>
  );
}
