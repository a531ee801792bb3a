import { marksAmong } from "@/lib/core/scoring/display";
import { averageGroup } from "@/lib/core/scoring/group";
import type { TaskGroup } from "@/lib/features/tasks";
import type { Result, RunDetail } from "./schemas";

function ofRun({ id, task, model, method, shots, summary, verdicts, retrieval }: RunDetail): Result[] {
  const facts = { model: model.name, runId: id, method, shots, corpus: retrieval?.corpus ?? null, verdicts };
  return summary?.metrics.map((metric) => ({ task: task.name, ...metric, ...facts })) ?? [];
}

/** A group is averaged only when the model has completed every task in it. */
function ofGroup(group: TaskGroup, modelRuns: RunDetail[]): Result[] {
  const members = modelRuns.filter(
    (run) => group.tasks.includes(run.task.name) && run.status === "completed",
  );
  const [first] = members;
  if (!first || members.length < group.tasks.length) return [];
  const summaries = members.flatMap((run) => run.summary ?? []);
  const facts = {
    model: first.model.name,
    runId: null,
    method: [...new Set(members.map((run) => run.method))].join("+"),
    shots: members.every((run) => run.shots === first.shots) ? first.shots : null,
    corpus: first.retrieval?.corpus ?? null,
    verdicts: marksAmong(members.flatMap((run) => run.verdicts)),
  };
  return group.averages
    .flatMap((settings) => averageGroup(summaries, settings))
    .map((metric) => ({ task: group.name, ...metric, ...facts }));
}

/** Every score of an evaluation as one flat list: model by model, groups before their tasks. */
export function resultsOf(runs: RunDetail[], groups: TaskGroup[]): Result[] {
  return [...new Set(runs.map((run) => run.model.id))].flatMap((modelId) => {
    const own = runs.filter((run) => run.model.id === modelId);
    const books = [own.filter((run) => !run.retrieval), own.filter((run) => run.retrieval)];
    const averages = groups.flatMap((group) => books.flatMap((alike) => ofGroup(group, alike)));
    return [...averages, ...own.flatMap(ofRun)];
  });
}
