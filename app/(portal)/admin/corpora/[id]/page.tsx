import { Download } from "lucide-react";
import { AddDocuments } from "@/app/(portal)/admin/corpora/_components/add-documents";
import { Breakdown } from "@/app/(portal)/admin/corpora/_components/breakdown";
import { ChangeCleaning, DeleteCorpus } from "@/app/(portal)/admin/corpora/_components/corpus-dialogs";
import { DocumentTable } from "@/app/(portal)/admin/corpora/_components/document-table";
import { SearchForm } from "@/app/(portal)/admin/corpora/_components/search-form";
import { PROFILE_LABELS, STATUS_LOOKS, withQuery } from "@/app/(portal)/admin/corpora/_components/wording";
import { reserveHref } from "@/app/(portal)/task-builds/_components/links";
import { Badge } from "@/components/ui/badge";
import { ButtonLink } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { PageHeader } from "@/components/ui/page-header";
import { Pager } from "@/components/ui/pager";
import { LinkTabs } from "@/components/ui/tabs";
import { STATUSES } from "@/lib/core/corpus/document";
import { counted, figure } from "@/lib/core/text/numbers";
import { DOCUMENT_FILTERS } from "@/lib/features/corpus/schemas";
import { api } from "@/lib/web/api";

export const metadata = { title: "Corpus" };

const PAGE = 200;

interface CorpusPageProps {
  params: Promise<{ id: string }>;
  searchParams: Promise<{ show?: string; named?: string; offset?: string }>;
}

export default async function CorpusPage({ params, searchParams }: CorpusPageProps) {
  const [{ id }, query] = await Promise.all([params, searchParams]);
  const show = DOCUMENT_FILTERS.find((filter) => filter === query.show);
  const named = query.named?.slice(0, 200);
  const offset = Math.max(0, Number(query.offset) | 0);
  const corpus = await api.corpora.get({ id });
  const { documents, total } = await api.corpora.documents({ id, show, named, offset, limit: PAGE });
  const here = `/admin/corpora/${corpus.id}`;
  const all = STATUSES.reduce((sum, status) => sum + corpus.documents[status], 0);
  const { ready, held } = corpus.documents;
  const tabs = [
    { filter: undefined, label: "All", count: all },
    ...STATUSES.map((filter) => ({
      filter,
      label: STATUS_LOOKS[filter].label,
      count: corpus.documents[filter],
    })),
    { filter: "empty-pages", label: "Pages without text", count: corpus.emptyPages },
  ].filter(({ filter, count }) => count > 0 || filter === show);
  return (
    <>
      <PageHeader
        title={corpus.name}
        back={{ href: "/admin/corpora", label: "Corpora" }}
        badges={
          <Badge>
            {PROFILE_LABELS[corpus.profile]} cleaning{corpus.ocr && ", with OCR"}
          </Badge>
        }
        actions={
          <>
            <ChangeCleaning corpus={corpus} />
            {ready > 0 && (
              <ButtonLink href={reserveHref(corpus.id)} variant="secondary">
                Reserve for evaluation
              </ButtonLink>
            )}
            {ready > 0 && (
              <ButtonLink
                href={`/api/v1/corpora/${corpus.id}/export`}
                download
                variant="secondary"
                icon={<Download />}
              >
                Export
              </ButtonLink>
            )}
            <DeleteCorpus corpus={corpus} />
          </>
        }
      />
      <AddDocuments corpus={corpus} />
      {held > 0 && show !== "held" && (
        <Callout
          tone="warning"
          action={
            <ButtonLink href={`${here}?show=held`} variant="secondary">
              Review
            </ButtonLink>
          }
        >
          {`Held back for a restricting marking: ${counted(held, "document")}. Nothing uses a document until it is released.`}
        </Callout>
      )}
      {ready > 0 && <Breakdown corpus={corpus} />}
      {all > 0 && (
        <>
          <div className="flex flex-wrap gap-x-6 gap-y-3">
            <SearchForm action={`${here}/search`} label="Search the text" name="query" button="Search" />
            <SearchForm
              action={here}
              label="Find by file, number or title"
              name="named"
              value={named}
              button="Find"
            />
          </div>
          <LinkTabs
            label="Documents to show"
            tabs={tabs.map(({ filter, label, count }) => ({
              label: `${label} (${figure(count)})`,
              href: withQuery(here, { show: filter }),
              current: filter === show,
            }))}
          />
          <Card flush>
            {documents.length > 0 ? (
              <DocumentTable corpusId={corpus.id} documents={documents} />
            ) : (
              <EmptyState title="No such documents" />
            )}
          </Card>
          <Pager
            previous={
              offset > 0 ? withQuery(here, { show, named, offset: Math.max(0, offset - PAGE) }) : null
            }
            next={offset + PAGE < total ? withQuery(here, { show, named, offset: offset + PAGE }) : null}
          >
            {total > PAGE &&
              `${figure(offset + 1)} to ${figure(offset + documents.length)} of ${figure(total)}`}
          </Pager>
        </>
      )}
    </>
  );
}
