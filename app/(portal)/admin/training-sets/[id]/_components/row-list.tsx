import { SETS } from "@/app/(portal)/admin/training-sets/_components/links";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Pager } from "@/components/ui/pager";
import { figure } from "@/lib/core/text/numbers";
import type { Report } from "@/lib/core/training-data/recipe";
import { type ShownRow, SPLIT_LABELS, SPLITS } from "@/lib/features/training-sets/schemas";
import { api } from "@/lib/web/api";

const PAGE_ROWS = 10;

type Split = (typeof SPLITS)[number];

function Row({ row: { turns, origin } }: { row: ShownRow }) {
  return (
    <li className="space-y-2 px-5 py-4">
      <p className="wrap-anywhere text-muted text-xs">
        {[origin.source.replace(":", " "), origin.document, `row ${origin.row}`].filter(Boolean).join(" · ")}
      </p>
      <dl className="space-y-1.5">
        {turns.map(({ role, content }, place) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: a turn is its place
          <div key={place} className="flex gap-4">
            <dt className="w-18 shrink-0 text-muted capitalize">{role}</dt>
            <dd className="wrap-anywhere min-w-0 whitespace-pre-wrap text-strong">{content}</dd>
          </div>
        ))}
      </dl>
    </li>
  );
}

export async function RowList({
  id,
  report,
  split,
  from,
}: {
  id: string;
  report: Report;
  split: Split;
  from: number;
}) {
  const rows = await api.trainingSets.rows({ id, split, from, limit: PAGE_ROWS });
  const href = (to: Split, start = 0) => `${SETS}/${id}?split=${to}&from=${Math.max(0, start)}#rows`;
  const others = SPLITS.filter((other) => other !== split && report[other] > 0);
  return (
    <section id="rows" className="scroll-mt-10 space-y-4">
      <Card
        flush
        title={`${SPLIT_LABELS[split]} rows`}
        actions={others.map((other) => (
          <ButtonLink key={other} href={href(other)} variant="secondary" size="sm">
            Show {SPLIT_LABELS[other].toLowerCase()} rows
          </ButtonLink>
        ))}
      >
        <ul className="divide-y">
          {rows.map((row) => (
            <Row key={row.position} row={row} />
          ))}
        </ul>
      </Card>
      <Pager
        previous={from > 0 ? href(split, from - PAGE_ROWS) : null}
        next={from + PAGE_ROWS < report[split] ? href(split, from + PAGE_ROWS) : null}
      >
        {rows.length > 0 && `${from + 1} to ${from + rows.length} of ${figure(report[split])}`}
      </Pager>
    </section>
  );
}
