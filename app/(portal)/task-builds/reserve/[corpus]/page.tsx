import { SearchForm } from "@/app/(portal)/admin/corpora/_components/search-form";
import { withQuery } from "@/app/(portal)/admin/corpora/_components/wording";
import { BUILDS, reserveHref } from "@/app/(portal)/task-builds/_components/links";
import { Reserve, ReserveTenth, Unreserve } from "@/app/(portal)/task-builds/_components/reserve-buttons";
import { Badge } from "@/components/ui/badge";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { PageHeader } from "@/components/ui/page-header";
import { Pager } from "@/components/ui/pager";
import { PlainTable } from "@/components/ui/plain-table";
import { can } from "@/lib/core/access/actor";
import { counted, figure } from "@/lib/core/text/numbers";
import { api, currentUser } from "@/lib/web/api";

export const metadata = { title: "Reserved documents" };

const PAGE = 100;

interface Props {
  params: Promise<{ corpus: string }>;
  searchParams: Promise<{ named?: string; offset?: string }>;
}

export default async function ReservePage({ params, searchParams }: Props) {
  const [{ corpus: id }, query] = await Promise.all([params, searchParams]);
  const named = query.named?.slice(0, 200);
  const offset = Math.max(0, Number(query.offset) | 0);
  const { corpus, documents, total } = await api.corpora.reserved({ id, named, offset, limit: PAGE });
  const evaluates = can(await currentUser(), "tasks:manage");
  const here = reserveHref(corpus.id);
  const rows = documents.map(({ id: document, citation, file, tokens, reserved }) => ({
    key: String(document),
    cells: [
      <div key="name" className="wrap-anywhere min-w-48">
        {citation}
        {citation !== file && <div className="font-normal text-muted text-xs">{file}</div>}
      </div>,
      figure(tokens),
      reserved ? (
        <Badge key="use" tone="info">
          Evaluation
        </Badge>
      ) : (
        "Training"
      ),
      reserved ? (
        evaluates && <Unreserve key="undo" id={corpus.id} document={document} />
      ) : (
        <Reserve key="do" id={corpus.id} document={document} />
      ),
    ],
  }));
  return (
    <>
      <PageHeader
        title={`Reserved documents of ${corpus.name}`}
        back={
          evaluates
            ? { href: `${BUILDS}/new`, label: "Build tasks" }
            : { href: `/admin/corpora/${corpus.id}`, label: corpus.name }
        }
        description={`${corpus.reserved} of ${counted(corpus.ready, "document")}. New training sets leave them out, in every corpus. Only an evaluator can give one back.`}
        actions={<ReserveTenth corpus={corpus} />}
      />
      <SearchForm
        action={here}
        label="Find by file, number or title"
        name="named"
        value={named}
        button="Find"
      />
      <Card flush>
        {rows.length > 0 ? (
          <PlainTable
            text
            label="Documents"
            head={["Document", "Tokens", "Used for", "Change"]}
            rows={rows}
          />
        ) : (
          <EmptyState title="No such documents" />
        )}
      </Card>
      <Pager
        previous={offset > 0 ? withQuery(here, { named, offset: Math.max(0, offset - PAGE) }) : null}
        next={offset + PAGE < total ? withQuery(here, { named, offset: offset + PAGE }) : null}
      />
    </>
  );
}
