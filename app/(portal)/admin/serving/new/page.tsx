import { ServingForm } from "@/app/(portal)/admin/serving/_components/serving-form";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { PageHeader } from "@/components/ui/page-header";
import { api } from "@/lib/web/api";

export const metadata = { title: "Serve a model" };

/** The form starts from an earlier serving, or from a model's weights. */
type Query = { again?: string; model?: string };

export default async function NewServingPage({ searchParams }: { searchParams: Promise<Query> }) {
  const { again, model } = await searchParams;
  const known = await api.serving.weights();
  const [choices, models, earlier] = await Promise.all([
    api.clusters.choices(),
    api.models.list(),
    again ? api.serving.get({ id: again }) : undefined,
  ]);
  const clusters = choices.filter(({ usesSsh }) => usesSsh);
  const parents = models.filter(({ status }) => status !== "archived").map(({ id, name }) => ({ id, name }));
  const given = earlier
    ? { ...earlier, clusterId: earlier.cluster.id }
    : known.find(({ id }) => id === model);
  return (
    <>
      <PageHeader
        back={{ href: "/admin/serving", label: "Serving" }}
        title="Serve a model"
        description="It runs as a Slurm job, and becomes a model of yours: a parent, generator or judge, or one to chat with."
      />
      <Card className="max-w-3xl">
        {clusters.length === 0 ? (
          <EmptyState title="No cluster can serve models">
            An administrator can register one that MilBench reaches by SSH.
          </EmptyState>
        ) : (
          <ServingForm {...{ clusters, parents, known, given }} />
        )}
      </Card>
    </>
  );
}
