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
import { List } from "@/components/ui/list";
import { PageHeader } from "@/components/ui/page-header";
import { LinkTabs } from "@/components/ui/tabs";
import { STATUSES } from "@/lib/core/corpus/document";
import { type ListPageProps, readAddress } from "@/lib/core/listing";
import { counted, figure } from "@/lib/core/text/numbers";
import { DOCUMENT_FILTERS, DOCUMENT_SORTS } from "@/lib/features/corpus/schemas";
import { api } from "@/lib/web/api";

export const metadata = { title: "Corpus" };

/** More than other lists show, since documents are ticked and decided a page at a time. */
const PAGE = 200;

export default async function CorpusPage({
  params,
  searchParams,
}: ListPageProps & { params: Promise<{ id: string }> }) {
  const [{ id }, address] = await Promise.all([params, searchParams]);
  const show = DOCUMENT_FILTERS.find((filter) => filter === address.show);
  const query = readAddress(address, DOCUMENT_SORTS);
  const wanted = { id, show, named: query.search, sort: query.sort };
  const corpus = await api.corpora.get({ id });
  const { documents, total } = await api.corpora.documents({
    ...wanted,
    offset: (query.page - 1) * PAGE,
    limit: PAGE,
  });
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
          <SearchForm action={`${here}/search`} label="Search the text" name="query" button="Search" />
          <LinkTabs
            label="Documents to show"
            tabs={tabs.map(({ filter, label, count }) => ({
              label: `${label} (${figure(count)})`,
              href: withQuery(here, { show: filter }),
              current: filter === show,
            }))}
          />
          <List
            list={{ ...query, sorts: DOCUMENT_SORTS, total }}
            of="documents"
            rowsAPage={PAGE}
            keep={{ show }}
          >
            <Card flush>
              <DocumentTable corpusId={corpus.id} documents={documents} />
            </Card>
          </List>
        </>
      )}
    </>
  );
}
