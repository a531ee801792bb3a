import { Download } from "lucide-react";
import { RowList } from "@/app/(portal)/datasets/_components/row-view";
import { DatasetHeader } from "@/app/(portal)/datasets/[id]/_components/dataset-header";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Pager } from "@/components/ui/pager";
import { figure } from "@/lib/core/text/numbers";
import { api } from "@/lib/web/api";

export const metadata = { title: "Dataset rows" };

const PAGE_ROWS = 20;

interface RowsPageProps {
  params: Promise<{ id: string }>;
  searchParams: Promise<Partial<Record<"version" | "split" | "from", string>>>;
}

export default async function RowsPage({ params, searchParams }: RowsPageProps) {
  const [{ id }, asked] = await Promise.all([params, searchParams]);
  const from = Number(asked.from ?? 0);
  const dataset = await api.datasets.get({ id });
  const wanted = { version: asked.version ? Number(asked.version) : undefined, split: asked.split };
  const { version, split, total, rows } = await api.datasets.rows({ id, ...wanted, from, limit: PAGE_ROWS });
  const query = (name: string) => new URLSearchParams({ version: String(version), split: name });
  const hrefOf = (start: number, name = split) => `/datasets/${id}/rows?${query(name)}&from=${start}`;
  const others = dataset.versions
    .find(({ number }) => number === version)
    ?.splits.filter(({ name }) => name !== split);

  return (
    <>
      <DatasetHeader dataset={dataset} tab="/rows" />
      <Card
        flush
        title={`Split ${split} of version ${version}`}
        description={dataset.closeHold && "Each page that you view is recorded."}
        actions={
          <>
            {others?.map(({ name, rows }) => (
              <ButtonLink key={name} href={hrefOf(0, name)} variant="ghost" size="sm">
                {`Show ${name} (${figure(rows)})`}
              </ButtonLink>
            ))}
            {dataset.may.export && (
              <ButtonLink
                download
                href={`/api/v1/datasets/${id}/export?${query(split)}`}
                variant="secondary"
                size="sm"
                icon={<Download />}
              >
                Export this split
              </ButtonLink>
            )}
          </>
        }
      >
        <RowList
          label="Rows"
          rows={rows.map(({ data }) => data)}
          from={from}
          asQuestions={dataset.isBank && rows.every(({ data }) => data.includes('"choices"'))}
        />
      </Card>
      <Pager
        first={from > PAGE_ROWS ? hrefOf(0) : null}
        previous={from > 0 ? hrefOf(Math.max(0, from - PAGE_ROWS)) : null}
        next={from + PAGE_ROWS < total ? hrefOf(from + PAGE_ROWS) : null}
      >
        {rows.length > 0
          ? `${figure(from + 1)} to ${figure(from + rows.length)} of ${figure(total)}`
          : `There are ${figure(total)} rows.`}
      </Pager>
    </>
  );
}
