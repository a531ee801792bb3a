import { Library } from "lucide-react";
import Link from "next/link";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { PageHeader } from "@/components/ui/page-header";
import { PlainTable } from "@/components/ui/plain-table";
import { api } from "@/lib/web/api";
import { NewCorpus } from "./_components/corpus-dialogs";
import { figure, PROFILE_LABELS } from "./_components/wording";

export const metadata = { title: "Corpora" };

export default async function CorporaPage() {
  const rows = (await api.corpora.list()).map(({ id, name, profile, documents, tokens }) => ({
    key: id,
    cells: [
      <Link key="name" href={`/admin/corpora/${id}`} className="wrap-anywhere text-brand hover:underline">
        {name}
      </Link>,
      PROFILE_LABELS[profile],
      ...[documents.ready, documents.held, documents.failed, tokens].map(figure),
    ],
  }));
  return (
    <>
      <PageHeader
        title="Corpora"
        description="Publications, cleaned and cut into passages for training and retrieval."
        actions={<NewCorpus />}
      />
      <Card flush>
        {rows.length > 0 ? (
          <PlainTable
            label="Corpora"
            head={["Name", "Cleaning", "Ready", "Held back", "Failed", "Viable tokens"]}
            rows={rows}
          />
        ) : (
          <EmptyState icon={<Library />} title="No corpora yet">
            Make a corpus, and drop a folder of publications on it.
          </EmptyState>
        )}
      </Card>
    </>
  );
}
