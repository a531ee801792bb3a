import { Callout } from "@/components/ui/callout";
import { PageHeader } from "@/components/ui/page-header";
import { PrintButton } from "@/components/ui/print-button";
import { messageOf } from "@/lib/core/errors";
import { listSome } from "@/lib/core/text/lists";
import type { EvaluationBrief } from "@/lib/features/evaluations/schemas";
import { api, requirePage } from "@/lib/web/api";
import { ComparisonView } from "./_components/comparison-view";
import { SidePicker } from "./_components/side-picker";

export const metadata = { title: "Compare" };

type Query = Partial<Record<"first" | "second", string | string[]>>;

function evaluationOptions({ id, runs, createdAt }: EvaluationBrief) {
  const ended = runs.filter(({ status }) => status === "completed");
  const when = `${createdAt.slice(0, 16).replace("T", " ")} UTC`;
  return [...new Map(ended.map(({ model }) => [model.id, model.name]))].map(([modelId, name]) => {
    const tasks = ended.filter(({ model }) => model.id === modelId).map(({ task }) => task.name);
    return { value: `${id}:${modelId}`, label: `${name} on ${listSome(tasks)}, ${when}` };
  });
}

export default async function ComparePage({ searchParams }: { searchParams: Promise<Query> }) {
  await requirePage("evaluations:run");
  const [query, models, { evaluations }] = await Promise.all([
    searchParams,
    api.models.list(),
    api.evaluations.list({ limit: 10 }),
  ]);
  const [second] = [query.second].flat();
  const parent = models.find(({ id }) => second?.endsWith(id))?.parent?.id;
  const [first = parent] = [query.first].flat();
  const compared =
    first && second
      ? await api.comparisons.compare({ first, second }, { context: { keepRefusals: true } }).catch(messageOf)
      : null;
  const options = {
    "A model's latest runs": models.map(({ id, name }) => ({ value: id, label: name })),
    "Recent evaluations": evaluations.flatMap(evaluationOptions),
  };
  return (
    <>
      <PageHeader
        title="Compare"
        description="Whether one model is really better than another, judged question by question."
        actions={compared && typeof compared !== "string" && <PrintButton />}
      />
      <SidePicker key={`${first} ${second}`} options={options} first={first} second={second} />
      {typeof compared === "string" ? (
        <Callout tone="warning" title="These cannot be compared">
          {compared}
        </Callout>
      ) : (
        compared && <ComparisonView comparison={compared} />
      )}
    </>
  );
}
