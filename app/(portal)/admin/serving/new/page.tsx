import { ServingForm } from "@/app/(portal)/admin/serving/_components/serving-form";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { PageHeader } from "@/components/ui/page-header";
import { api, requirePage } from "@/lib/web/api";

export const metadata = { title: "Serve a model" };

export default async function NewServingPage({
  searchParams,
}: {
  searchParams: Promise<{ again?: string }>;
}) {
  await requirePage("training:manage");
  const id = (await searchParams).again;
  const [choices, models, { servings }, again] = await Promise.all([
    api.clusters.choices(),
    api.models.list(),
    api.serving.list({}),
    id ? api.serving.get({ id }) : undefined,
  ]);
  const clusters = choices.filter(({ usesSsh }) => usesSsh);
  const known = new Map(
    servings.flatMap(({ weights, model }) => (model ? [[weights, { weights, name: model.name }]] : [])),
  );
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
          <ServingForm
            {...{ clusters, again }}
            known={[...known.values()]}
            models={models
              .filter(({ status }) => status !== "archived")
              .map(({ id, name }) => ({ id, name }))}
          />
        )}
      </Card>
    </>
  );
}
