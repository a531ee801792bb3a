import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { PlainTable } from "@/components/ui/plain-table";
import { figure } from "@/lib/core/text/numbers";
import type { CorpusDetails } from "@/lib/features/corpus/schemas";

const percent = (share: number) => (share < 0.005 ? "<1%" : `${Math.round(share * 100)}%`);

export function Breakdown({
  corpus: { id, types, tokens, documents, removedTokens },
}: {
  corpus: CorpusDetails;
}) {
  const largest = types[0]?.share || 1;
  const rows = types.map(({ type, description, documents, tokens, share }) => ({
    key: type,
    cells: [
      <span key="type">
        <span className="inline-block w-20">{type}</span>{" "}
        <span className="font-normal text-body">{description}</span>
      </span>,
      figure(documents),
      figure(tokens),
      <div key="share" className="ml-auto flex w-40 items-center gap-3 lg:w-96">
        <div aria-hidden className="h-4 grow">
          <div
            className="h-full min-w-0.5 rounded bg-series-1"
            style={{ width: `${(100 * share) / largest}%` }}
          />
        </div>
        <span className="w-10">{percent(share)}</span>
      </div>,
    ],
  }));
  return (
    <Card
      title="What is ready"
      description={`Viable tokens are those that cleaning kept, at four characters each. It removed ${figure(removedTokens)} more.`}
      actions={
        <ButtonLink href={`/admin/synthesis/new?corpus=${id}`} variant="secondary">
          Generate pairs from it
        </ButtonLink>
      }
      flush
    >
      <PlainTable
        label="Breakdown by type"
        head={["Type", "Documents", "Viable tokens", "Share"]}
        rows={[...rows, { key: "total", cells: ["Total", figure(documents.ready), figure(tokens), "100%"] }]}
      />
    </Card>
  );
}
