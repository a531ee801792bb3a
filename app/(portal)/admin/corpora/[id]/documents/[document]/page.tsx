import { Download } from "lucide-react";
import { BlockList } from "@/app/(portal)/admin/corpora/_components/block-list";
import { Decisions } from "@/app/(portal)/admin/corpora/_components/decisions";
import { REMOVAL_LABELS, STATUS_LOOKS, withQuery } from "@/app/(portal)/admin/corpora/_components/wording";
import { Badge } from "@/components/ui/badge";
import { ButtonLink } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Card } from "@/components/ui/card";
import { Facts } from "@/components/ui/facts";
import { PageHeader } from "@/components/ui/page-header";
import { Pager } from "@/components/ui/pager";
import { LinkTabs } from "@/components/ui/tabs";
import { REMOVAL_REASONS } from "@/lib/core/corpus/document";
import { figure } from "@/lib/core/text/numbers";
import { BLOCKS_PER_VIEW, citation, pageRanges } from "@/lib/features/corpus/schemas";
import { api } from "@/lib/web/api";

export const metadata = { title: "Document" };

interface DocumentPageProps {
  params: Promise<{ id: string; document: string }>;
  searchParams: Promise<{ from?: string; only?: string; chunk?: string }>;
}

const whole = (text?: string) => Math.max(0, Number(text) | 0);

export default async function DocumentPage({ params, searchParams }: DocumentPageProps) {
  const [{ id, document: number }, query] = await Promise.all([params, searchParams]);
  const only = (["kept", ...REMOVAL_REASONS] as const).find((name) => name === query.only);
  const document = await api.corpora.document({
    id,
    document: whole(number),
    only,
    from: whole(query.from),
    chunk: whole(query.chunk),
  });
  const { status, reason, from, total, emptyPages, ocrPages } = document;
  const { label, tone } = STATUS_LOOKS[status];
  const route = `/corpora/${id}/documents/${document.id}`;
  const href = (start: number) => withQuery(`/admin${route}`, { only, from: start });
  const tabs = [
    { shown: undefined, label: "Everything" },
    { shown: "kept", label: "Cleaned text" },
    ...document.removals.map(({ reason, tokens }) => ({
      shown: reason,
      label: `${REMOVAL_LABELS[reason]} (${figure(tokens)})`,
    })),
  ];
  return (
    <>
      <PageHeader
        title={citation(document)}
        description={<span className="wrap-anywhere">{document.file}</span>}
        back={{ href: `/admin/corpora/${id}`, label: "Corpus" }}
        badges={<Badge tone={tone}>{label}</Badge>}
        actions={
          <>
            <Decisions corpusId={id} documents={[{ id: document.id, status }]} />
            <ButtonLink href={`/api/v1${route}/file`} download variant="secondary" icon={<Download />}>
              Original
            </ButtonLink>
          </>
        }
      />
      {reason && <Callout tone={status === "failed" ? "danger" : "warning"}>{reason}</Callout>}
      {document.removals.length + total > 0 && (
        <>
          <Card>
            <Facts
              facts={{
                Date: document.date ?? "Not found",
                Tokens: `${figure(document.tokens)} kept, ${figure(document.removedTokens)} removed`,
                ...(document.pages && { Pages: document.pages }),
                ...(emptyPages.length > 0 && { "Pages without text": pageRanges(emptyPages) }),
                ...(ocrPages.length > 0 && { "Pages read by OCR": pageRanges(ocrPages) }),
              }}
            />
          </Card>
          <LinkTabs
            label="Text to show"
            tabs={tabs.map(({ shown, label }) => ({
              label,
              href: withQuery(`/admin${route}`, { only: shown }),
              current: shown === only,
            }))}
          />
          <Card>
            <BlockList document={document} />
          </Card>
          <Pager
            first={from > BLOCKS_PER_VIEW ? href(0) : null}
            previous={from > 0 ? href(Math.max(0, from - BLOCKS_PER_VIEW)) : null}
            next={from + BLOCKS_PER_VIEW < total ? href(from + BLOCKS_PER_VIEW) : null}
          />
        </>
      )}
    </>
  );
}
