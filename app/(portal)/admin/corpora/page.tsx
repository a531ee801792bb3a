import { Library } from "lucide-react";
import Link from "next/link";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { List } from "@/components/ui/list";
import { PageHeader } from "@/components/ui/page-header";
import { PlainTable } from "@/components/ui/plain-table";
import { type ListPageProps, pageOf } from "@/lib/core/listing";
import { figure } from "@/lib/core/text/numbers";
import { api } from "@/lib/web/api";
import { NewCorpus } from "./_components/corpus-dialogs";
import { PROFILE_LABELS } from "./_components/wording";

export const metadata = { title: "Corpora" };

export default async function CorporaPage({ searchParams }: ListPageProps) {
  const { list, rows: corpora } = pageOf(await api.corpora.list(), await searchParams, {
    text: ({ name }) => [name],
    sorts: {
      name: ({ name }) => name,
      "-ready": ({ documents }) => documents.ready,
      "-held back": ({ documents }) => documents.held,
      "-failed": ({ documents }) => documents.failed,
      "-viable tokens": ({ tokens }) => tokens,
    },
  });
  const rows = corpora.map(({ id, name, profile, documents, tokens }) => ({
    key: id,
    cells: [
      <Link key="name" href={`/admin/corpora/${id}`} className="link wrap-anywhere">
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
      <List
        list={list}
        of="corpora"
        empty={
          <EmptyState icon={<Library />} title="No corpora yet">
            Make a corpus, and drop a folder of publications on it.
          </EmptyState>
        }
      >
        <Card flush>
          <PlainTable
            label="Corpora"
            head={["Name", "Cleaning", "Ready", "Held back", "Failed", "Viable tokens"]}
            rows={rows}
          />
        </Card>
      </List>
    </>
  );
}
