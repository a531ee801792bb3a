import Link from "next/link";
import { SearchForm } from "@/app/(portal)/admin/corpora/_components/search-form";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { PageHeader } from "@/components/ui/page-header";
import { citation } from "@/lib/features/corpus/schemas";
import { api } from "@/lib/web/api";

export const metadata = { title: "Search a corpus" };

interface SearchPageProps {
  params: Promise<{ id: string }>;
  searchParams: Promise<{ query?: string }>;
}

export default async function SearchPage({ params, searchParams }: SearchPageProps) {
  const [{ id }, { query = "" }] = await Promise.all([params, searchParams]);
  const [corpus, hits] = await Promise.all([
    api.corpora.get({ id }),
    api.corpora.search({ id, query, limit: 30 }),
  ]);
  const here = `/admin/corpora/${corpus.id}`;
  return (
    <>
      <PageHeader
        title="Search"
        description="The passages of ready documents that best match some words or a question."
        back={{ href: here, label: corpus.name }}
      />
      <SearchForm
        action={`${here}/search`}
        label="Search the text"
        name="query"
        value={query}
        button="Search"
      />
      <Card flush>
        {hits.length === 0 && <EmptyState title="No passage has any of these words" />}
        <ol className="divide-y">
          {hits.map((hit) => (
            <li key={hit.id} className="wrap-anywhere space-y-1 px-5 py-4">
              <Link
                prefetch={false}
                href={`${here}/documents/${hit.documentId}?chunk=${hit.id}`}
                className="font-medium text-brand hover:underline"
              >
                {citation(hit)}
                {hit.firstPage && `, page ${hit.firstPage}`}
              </Link>
              <p className="text-muted text-xs">{hit.heading}</p>
              <p className="max-w-4xl">
                {hit.excerpt.map((piece, place) =>
                  place % 2 ? (
                    // biome-ignore lint/suspicious/noArrayIndexKey: a piece is its place
                    <mark key={place} className="bg-warn-soft font-semibold text-strong">
                      {piece}
                    </mark>
                  ) : (
                    piece
                  ),
                )}
              </p>
            </li>
          ))}
        </ol>
      </Card>
    </>
  );
}
