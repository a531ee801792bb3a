import { DatasetHeader } from "@/app/(portal)/datasets/[id]/_components/dataset-header";
import { ExposureTables } from "@/app/(portal)/datasets/[id]/_components/exposure-tables";
import { Pager } from "@/components/ui/pager";
import { api } from "@/lib/web/api";

export const metadata = { title: "Dataset exposure" };

interface ExposurePageProps {
  params: Promise<{ id: string }>;
  searchParams: Promise<{ before?: string }>;
}

export default async function ExposurePage({ params, searchParams }: ExposurePageProps) {
  const [{ id }, { before }] = await Promise.all([params, searchParams]);
  const dataset = await api.datasets.get({ id });
  const exposure = await api.datasets.exposure({ id, before: before ? Number(before) : undefined });
  const here = `/datasets/${id}/exposure`;
  return (
    <>
      <DatasetHeader dataset={dataset} tab="/exposure" />
      <ExposureTables exposure={exposure} />
      <Pager first={before && here} next={exposure.next ? `${here}?before=${exposure.next}` : null} />
    </>
  );
}
