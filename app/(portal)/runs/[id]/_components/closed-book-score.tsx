import Link from "next/link";
import { Callout } from "@/components/ui/callout";
import { describeRetrieval } from "@/lib/core/harness/retrieval";
import { formatScore } from "@/lib/core/scoring/display";
import type { RunBrief } from "@/lib/features/evaluations/schemas";
import { api } from "@/lib/web/api";

/** For a run with passages: what the same model scored on the same questions without them. */
export async function ClosedBookScore({ run }: { run: RunBrief }) {
  if (!run.retrieval) return null;
  const { runs } = await api.evaluations.get({ id: run.evaluationId });
  const closed = runs.find(
    ({ model, task, retrieval }) => model.id === run.model.id && task.name === run.task.name && !retrieval,
  );
  if (!closed?.score || closed.status !== "completed") return null;
  return (
    <Callout>
      Each question came with up to {describeRetrieval(run.retrieval)}. Without them the model scored{" "}
      <Link className="link" href={`/runs/${closed.id}`} prefetch={false}>
        {formatScore(closed.score.metric, closed.score.value)}, closed book
      </Link>
      .
    </Callout>
  );
}
