import { Network } from "lucide-react";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { PageHeader } from "@/components/ui/page-header";
import { can } from "@/lib/core/access/actor";
import { api, currentUser } from "@/lib/web/api";
import { RecipeForm } from "./_components/recipe-form";

export const metadata = { title: "New training job" };

/** `?from=` copies a job's settings, and `?set=` chooses a training set in advance. */
type Query = Record<string, string | string[] | undefined>;

export default async function NewJobPage({ searchParams }: { searchParams: Promise<Query> }) {
  const { from, set } = await searchParams;
  const [clusters, data, trained, models, boards, earlier] = await Promise.all([
    api.clusters.choices(),
    api.recipes.data(),
    api.recipes.trainedModels(),
    api.models.list(),
    api.boards.list(),
    typeof from === "string" ? api.training.get({ id: from }) : undefined,
  ]);
  const registers = can(await currentUser(), "clusters:manage");
  const named = ({ id, name }: { id: string; name: string }) => ({ id, name });
  return (
    <>
      <PageHeader
        title="New training job"
        description="Fine-tunes a model with Axolotl on a Slurm cluster, and evaluates it beside its parent."
        back={{ href: "/admin/training", label: "Fine-tuning" }}
      />
      {clusters.length > 0 ? (
        <RecipeForm
          choices={{ clusters, data, trained, models: models.map(named), boards: boards.map(named) }}
          earlier={earlier?.request}
          firstData={data.find((choice) => choice.data.id === set)}
        />
      ) : (
        <Card flush>
          <EmptyState
            icon={<Network />}
            title="There is no cluster yet"
            action={registers && <ButtonLink href="/admin/clusters/new">Register a cluster</ButtonLink>}
          >
            {!registers && "Ask an administrator to register one. "}It needs no connection to this portal: you
            can download a job as a bundle, and submit it by hand.
          </EmptyState>
        </Card>
      )}
    </>
  );
}
