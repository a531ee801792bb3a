import { DatasetHeader } from "@/app/(portal)/datasets/[id]/_components/dataset-header";
import { HandOver, RightsEditor } from "@/app/(portal)/datasets/[id]/_components/rights-editor";
import { Callout } from "@/components/ui/callout";
import { Card } from "@/components/ui/card";
import { api } from "@/lib/web/api";

export const metadata = { title: "Dataset rights" };

export default async function RightsPage({ params }: { params: Promise<{ id: string }> }) {
  const { id } = await params;
  const [dataset, rights] = [await api.datasets.get({ id }), await api.datasets.rights({ id })];
  return (
    <>
      <DatasetHeader dataset={dataset} tab="/rights" />
      {!dataset.closeHold && (
        <Callout>This dataset is public. These rights count only once it is marked close-hold.</Callout>
      )}
      {dataset.closeHold && dataset.owner === null && (
        <Callout>This dataset belongs to all evaluators, so each of them holds every right already.</Callout>
      )}
      <Card
        flush
        title="Who may do what"
        description="The rights are separate, and a change takes effect at once. Those on a board of yours see its scores without one."
        actions={rights.mayHandOver && <HandOver id={id} people={rights.people} />}
      >
        <RightsEditor id={id} rights={rights} />
      </Card>
    </>
  );
}
