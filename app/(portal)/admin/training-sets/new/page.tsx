import { BACK_TO_SETS } from "@/app/(portal)/admin/training-sets/_components/links";
import { PageHeader } from "@/components/ui/page-header";
import { api } from "@/lib/web/api";
import { ImportData } from "./_components/import-data";
import { SetForm } from "./_components/set-form";

export const metadata = { title: "New training set" };

/** `?pairs=`, `?corpus=` and `?dataset=` choose a source in advance. */
type Query = Record<string, string | string[] | undefined>;

export default async function NewSetPage({ searchParams }: { searchParams: Promise<Query> }) {
  const [query, sources] = await Promise.all([searchParams, api.trainingSets.sources()]);
  return (
    <>
      <PageHeader
        title="New training set"
        description="Duplicates, replies that name another maker, and rows that quote an evaluation question are always removed."
        back={BACK_TO_SETS}
        actions={<ImportData />}
      />
      <SetForm
        sources={sources}
        initial={sources.filter(({ type, name }) => [query[type]].flat().includes(name))}
      />
    </>
  );
}
