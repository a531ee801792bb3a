import { Card } from "@/components/ui/card";
import { PageHeader } from "@/components/ui/page-header";
import { Pager } from "@/components/ui/pager";
import { api } from "@/lib/web/api";
import { EvaluationsTable } from "./_components/evaluations-table";
import { NewEvaluationButton } from "./_components/new-evaluation-button";

export const metadata = { title: "Evaluations" };

export default async function EvaluationsPage({
  searchParams,
}: {
  searchParams: Promise<{ before?: string }>;
}) {
  const { before } = await searchParams;
  const { evaluations, next } = await api.evaluations.list({ before });
  return (
    <>
      <PageHeader
        title="Evaluations"
        description="Each one runs some models on some tasks, and keeps every answer."
        actions={evaluations.length > 0 && <NewEvaluationButton />}
      />
      <Card flush>
        <EvaluationsTable evaluations={evaluations} />
      </Card>
      <Pager first={before && "/evaluations"} next={next && `/evaluations?before=${next}`} />
    </>
  );
}
