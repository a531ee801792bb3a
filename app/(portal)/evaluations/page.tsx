import { FlaskConical } from "lucide-react";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { List } from "@/components/ui/list";
import { PageHeader } from "@/components/ui/page-header";
import { type ListPageProps, readAddress } from "@/lib/core/listing";
import { EVALUATION_SORTS } from "@/lib/features/evaluations/schemas";
import { api } from "@/lib/web/api";
import { EvaluationsTable } from "./_components/evaluations-table";
import { NewEvaluationButton } from "./_components/new-evaluation-button";

export const metadata = { title: "Evaluations" };

export default async function EvaluationsPage({ searchParams }: ListPageProps) {
  const query = readAddress(await searchParams, EVALUATION_SORTS);
  const { evaluations, total } = await api.evaluations.list(query);
  return (
    <>
      <PageHeader
        title="Evaluations"
        description="Each one runs some models on some tasks, and keeps every answer."
        actions={(total !== 0 || query.search) && <NewEvaluationButton />}
      />
      <List
        list={{ ...query, sorts: EVALUATION_SORTS, total }}
        of="evaluations"
        empty={
          <EmptyState icon={<FlaskConical />} title="No evaluations yet" action={<NewEvaluationButton />}>
            Choose models and tasks, check the exact prompt, and watch the scores come in.
          </EmptyState>
        }
      >
        <Card flush>
          <EvaluationsTable evaluations={evaluations} />
        </Card>
      </List>
    </>
  );
}
