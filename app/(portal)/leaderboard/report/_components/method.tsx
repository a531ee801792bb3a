import { Card } from "@/components/ui/card";
import { Facts } from "@/components/ui/facts";
import { METHOD_DESCRIPTIONS, METHOD_LABELS } from "@/lib/core/scoring/methods";
import type { BoardTask } from "@/lib/features/boards/schemas";

export function Method({ tasks }: { tasks: BoardTask[] }) {
  const methods = tasks.map(({ column: { method } }) => [METHOD_LABELS[method], METHOD_DESCRIPTIONS[method]]);
  return (
    <Card title="Method" className="break-inside-avoid">
      <Facts
        facts={{
          Scores:
            "Every model was asked the same questions in the same way. A score is its latest completed run, never its best. A server's failure is never counted as a wrong answer.",
          ...Object.fromEntries(methods),
          Intervals:
            "A 95% interval shows how far a score could move on other questions of the same kind. Right-or-wrong scores get Wilson's interval, widened where questions share a passage.",
          Averages: "Each task weighs the same. A model that lacks a task gets no average and no rank.",
          Ranks:
            "A model's rank is 1 plus the number of models that are significantly better, in paired tests on the same questions at the 5% level, with Holm's correction over all pairs. A tie means that these questions cannot tell the models apart, not that they are equal.",
          Speed:
            "Measured during these runs. It depends on the hardware and its load as much as on the model.",
          Limits:
            "The scores speak for these tasks only. They do not show whether a model saw the questions in training, or how it behaves in open conversation.",
        }}
      />
    </Card>
  );
}
