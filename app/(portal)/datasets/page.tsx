import { Database, Plus } from "lucide-react";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { PageHeader } from "@/components/ui/page-header";
import { api } from "@/lib/web/api";
import { DatasetTable } from "./_components/dataset-table";

export const metadata = { title: "Datasets" };

export default async function DatasetsPage() {
  const datasets = await api.datasets.list({});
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
      <Card flush>
        {datasets.length > 0 ? (
          <DatasetTable datasets={datasets} />
        ) : (
          <EmptyState icon={<Database />} title="No datasets yet">
            Import an exam to make a task of it, or bring data from a file or the Hugging Face Hub.
          </EmptyState>
        )}
      </Card>
    </>
  );
}
