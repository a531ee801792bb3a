import { Database } from "lucide-react";
import Link from "next/link";
import { BACK_TO_CURATIONS } from "@/app/(portal)/curation/_components/links";
import { Marking } from "@/app/(portal)/datasets/_components/marking";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { PageHeader } from "@/components/ui/page-header";
import { PlainTable } from "@/components/ui/plain-table";
import { describeSplits } from "@/lib/features/datasets/schemas";
import { api } from "@/lib/web/api";
import { CurationForm } from "./_components/curation-form";

export const metadata = { title: "New curation" };

async function SourceChoice() {
  const datasets = (await api.datasets.list()).filter(({ closeHold, may }) => may.manage || !closeHold);
  const rows = datasets.map(({ id, name, closeHold, splits }) => ({
    key: id,
    cells: [
      <Link key="name" className="link wrap-anywhere" href={`/curation/new?dataset=${id}`} prefetch={false}>
        {name}
      </Link>,
      <Marking key="marking" closeHold={closeHold} />,
      describeSplits(splits),
    ],
  }));
  const importOne = <ButtonLink href="/datasets/new">Import a dataset</ButtonLink>;
  return (
    <>
      <PageHeader
        title="New curation"
        back={BACK_TO_CURATIONS}
        description="Choose the dataset to cut down."
      />
      <Card flush>
        {rows.length > 0 ? (
          <PlainTable text label="Datasets" head={["Name", "Marking", "Rows"]} rows={rows} />
        ) : (
          <EmptyState icon={<Database />} title="No dataset to curate" action={importOne}>
            You can curate any public dataset, and the close-hold ones that you own.
          </EmptyState>
        )}
      </Card>
    </>
  );
}

export default async function NewCurationPage({
  searchParams,
}: {
  searchParams: Promise<{ dataset?: string }>;
}) {
  const { dataset } = await searchParams;
  if (!dataset) return <SourceChoice />;
  const [source, servers] = await Promise.all([api.curation.source({ dataset }), api.servers.list()]);
  const usable = servers.filter(({ approved, clearance }) => approved && (clearance || !source.closeHold));
  return (
    <>
      <PageHeader
        title={`Curate ${source.name}`}
        back={BACK_TO_CURATIONS}
        badges={<Marking closeHold={source.closeHold} />}
        description="The first curation embeds every record, which takes the longest. Later ones reuse that work."
      />
      <CurationForm source={source} servers={usable.map(({ id, url }) => ({ id, url }))} />
    </>
  );
}
