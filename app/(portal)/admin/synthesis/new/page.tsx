import { Library } from "lucide-react";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { PageHeader } from "@/components/ui/page-header";
import { api } from "@/lib/web/api";
import { SynthesisForm } from "./_components/synthesis-form";

export const metadata = { title: "Generate pairs" };

type Query = Promise<{ like?: string; corpus?: string }>;

export default async function NewSynthesisPage({ searchParams }: { searchParams: Query }) {
  const { like, corpus } = await searchParams;
  const corpora = await api.synthesis.sources();
  const models = (await api.models.list()).map(({ id, name }) => ({ id, name }));
  const earlier = like ? await api.synthesis.get({ id: like }) : undefined;
  return (
    <>
      <PageHeader
        back={{ href: "/admin/synthesis", label: "Synthetic Q&A" }}
        title="Generate pairs"
        description="Documents that are held back, superseded or duplicated are never sent to a model."
      />
      {corpora.length > 0 ? (
        <SynthesisForm {...{ corpora, models, earlier }} firstCorpus={earlier?.corpus.id ?? corpus} />
      ) : (
        <Card flush>
          <EmptyState
            icon={<Library />}
            title="There is no corpus yet"
            action={<ButtonLink href="/admin/corpora">Add publications</ButtonLink>}
          />
        </Card>
      )}
    </>
  );
}
