import { Database, Plus } from "lucide-react";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { List } from "@/components/ui/list";
import { PageHeader } from "@/components/ui/page-header";
import { type ListPageProps, pageOf } from "@/lib/core/listing";
import { countRows } from "@/lib/features/datasets/schemas";
import { api } from "@/lib/web/api";
import { DatasetTable } from "./_components/dataset-table";

export const metadata = { title: "Datasets" };

export default async function DatasetsPage({ searchParams }: ListPageProps) {
  const { list, rows } = pageOf(await api.datasets.list({}), await searchParams, {
    text: ({ name, owner, closeHold }) => [name, owner, closeHold ? "close-hold" : "public"],
    sorts: {
      "-updated": ({ updatedAt }) => updatedAt,
      name: ({ name }) => name,
      "-rows": ({ splits }) => countRows(splits),
      owner: ({ owner }) => owner,
    },
  });
  return (
    <>
      <PageHeader
        title="Datasets"
        description="Question banks, and the rows that tasks are scored on."
        actions={
          <ButtonLink href="/datasets/new" icon={<Plus />}>
            Import
          </ButtonLink>
        }
      />
      <List
        list={list}
        of="datasets"
        empty={
          <EmptyState icon={<Database />} title="No datasets yet">
            Import an exam to make a task of it, or bring data from a file or the Hugging Face Hub.
          </EmptyState>
        }
      >
        <Card flush>
          <DatasetTable datasets={rows} />
        </Card>
      </List>
    </>
  );
}
