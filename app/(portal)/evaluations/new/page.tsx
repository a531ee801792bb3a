import { Boxes } from "lucide-react";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { PageHeader } from "@/components/ui/page-header";
import { can } from "@/lib/core/access/actor";
import { api, requirePage } from "@/lib/web/api";
import { EvaluationForm } from "./_components/evaluation-form";

export const metadata = { title: "New evaluation" };

/** `?model=` and `?task=` choose in advance, and may repeat. */
type Query = Partial<Record<"model" | "task", string | string[]>>;

export default async function NewEvaluationPage({ searchParams }: { searchParams: Promise<Query> }) {
  const user = await requirePage("evaluations:run");
  const [query, everyModel, tasks, corpora] = await Promise.all([
    searchParams,
    api.models.list(),
    api.tasks.list(),
    api.evaluations.corpora(),
  ]);
  const models = everyModel.filter(({ evaluable }) => evaluable);
  const asked = (name: keyof Query, ...keys: string[]) =>
    [query[name]].flat().some((value) => value && keys.includes(value));
  const initial = {
    models: models
      .filter(({ id, name }) => models.length === 1 || asked("model", id, name))
      .map(({ id }) => id),
    tasks: tasks
      .filter(({ name, mayRun, data }) => mayRun && data !== "missing" && asked("task", name))
      .map(({ name }) => name),
  };
  return (
    <>
      <PageHeader
        title="New evaluation"
        description="Every model is asked the same questions in the same way, so that the scores compare."
        back={{ href: "/evaluations", label: "Evaluations" }}
      />
      {models.length > 0 ? (
        <EvaluationForm models={models} tasks={tasks} corpora={corpora} initial={initial} />
      ) : (
        <Card>
          <EmptyState
            icon={<Boxes />}
            title="There is no model to evaluate yet"
            action={<ButtonLink href="/models">Go to Models</ButtonLink>}
          >
            {can(user, "evaluations:all")
              ? "Add one from a model server, or run one on the built-in runner."
              : "You may evaluate the models that you own. An administrator can assign one to you."}
          </EmptyState>
        </Card>
      )}
    </>
  );
}
