import Link from "next/link";
import { Callout } from "@/components/ui/callout";
import { Card } from "@/components/ui/card";
import { Facts } from "@/components/ui/facts";
import { List } from "@/components/ui/list";
import { type ListPageProps, pageOf } from "@/lib/core/listing";
import { countRows, describeSplits } from "@/lib/features/datasets/schemas";
import { api } from "@/lib/web/api";
import { DatasetHeader } from "./_components/dataset-header";
import { OwnerActions } from "./_components/owner-actions";
import { VersionTable } from "./_components/version-table";

export const metadata = { title: "Dataset" };

export default async function DatasetPage({
  params,
  searchParams,
}: ListPageProps & { params: Promise<{ id: string }> }) {
  const dataset = await api.datasets.get(await params);
  const { isBank, splits, may } = dataset;
  const tasks = (await api.tasks.list()).filter(({ datasetId }) => datasetId === dataset.id);
  const { list, rows } = pageOf(dataset.versions, await searchParams, {
    text: ({ number, origin, hash }) => [`version ${number}`, origin, hash.slice(0, 12)],
    sorts: {
      "-version": ({ number }) => number,
      "-rows": ({ splits }) => countRows(splits),
      from: ({ origin }) => origin,
      "-added": ({ createdAt }) => createdAt,
    },
  });
  const rowsIn = (name: string) => splits.find((split) => split.name === name)?.rows.toLocaleString("en-US");
  const size = isBank
    ? { "Scored questions": rowsIn("test"), "Reserved examples": rowsIn("dev") ?? "None" }
    : { Rows: describeSplits(splits) };
  return (
    <>
      <DatasetHeader dataset={dataset} tab="" />
      {!may.questions && (
        <Callout>{`Its questions are close-hold. ${dataset.owner} can give you the right to see them.`}</Callout>
      )}
      <Card
        title={isBank ? "Question bank" : "Dataset"}
        actions={may.manage && <OwnerActions dataset={dataset} />}
      >
        <Facts
          facts={{
            ...size,
            "Also scored by": dataset.tagColumns.join(", "),
            Tasks: tasks.length > 0 && (
              <span className="flex flex-wrap gap-x-4">
                {tasks.map(({ name }) => (
                  <Link key={name} className="link" href={`/tasks/${encodeURIComponent(name)}`}>
                    {name}
                  </Link>
                ))}
              </span>
            ),
            Owner: dataset.owner ?? "All evaluators",
          }}
        />
      </Card>
      <List list={list} of="versions">
        <Card
          flush
          title="Versions"
          description="A version never changes. Each score belongs to the one that it was measured on."
        >
          <VersionTable dataset={{ ...dataset, versions: rows }} />
        </Card>
      </List>
    </>
  );
}
