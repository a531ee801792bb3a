import { api } from "@/lib/web/api";
import { EvaluationView } from "./_components/evaluation-view";

export const metadata = { title: "Evaluation" };

export default async function EvaluationPage({ params }: { params: Promise<{ id: string }> }) {
  return <EvaluationView stored={await api.evaluations.get(await params)} />;
}
