import { Plus, Sparkles } from "lucide-react";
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
import { figure } from "@/lib/core/text/numbers";
import { api } from "@/lib/web/api";

export const metadata = { title: "Synthetic Q&A" };

export default async function SynthesesPage({ searchParams }: ListPageProps) {
  const sets = await api.synthesis.list();
  const { list, rows } = pageOf(sets, await searchParams, {
    text: ({ name, corpus, generator, progress }) => [name, corpus.name, generator?.name, progress.status],
    sorts: {
      "-started": ({ createdAt }) => createdAt,
      name: ({ name }) => name,
      corpus: ({ corpus }) => corpus.name,
      "-accepted": ({ accepted }) => accepted,
      status: ({ progress }) => progress.status,
    },
  });
  const create = (
    <ButtonLink href="/admin/synthesis/new" icon={<Plus />}>
      Generate pairs
    </ButtonLink>
  );
  return (
    <>
      <PageHeader
        title="Synthetic Q&A"
        description="One model writes questions and answers from a corpus, and a judge checks each against its source."
        actions={sets.length > 0 && create}
      />
      <List
        list={list}
        of="sets"
        empty={
          <EmptyState icon={<Sparkles />} title="No pairs yet" action={create}>
            Choose a corpus and a model, and try them on five chunks first.
          </EmptyState>
        }
      >
        <Card flush>
          <PlainTable
            text
            label="Sets of pairs"
            head={["Name", "Corpus", "Generator", "Accepted", "Status", "Started"]}
            rows={rows.map(({ id, name, corpus, generator, accepted, progress, createdAt }) => ({
              key: id,
              cells: [
                <Link
                  key="name"
                  prefetch={false}
                  href={`/admin/synthesis/${id}`}
                  className="link wrap-anywhere"
                >
                  {name}
                </Link>,
                corpus.name,
                generator?.name ?? "None needed",
                figure(accepted),
                <StatusBadge key="status" status={progress.status} />,
                <Time key="started" value={createdAt} />,
              ],
            }))}
          />
        </Card>
      </List>
    </>
  );
}
