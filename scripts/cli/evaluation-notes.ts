import { groupBy } from "@/lib/core/collections";
import type { EvaluationDetail, RunDetail } from "@/lib/features/evaluations/schemas";
import type { Api } from "@/lib/router";

/** Past this many of a model's tasks, as in a group of subjects, the first speaks for the rest. */
const MOST_REPEATS = 3;

interface Note {
  run: RunDetail;
  /** Notes of one kind differ only in their figures. */
  kind: string;
  text(): string | Promise<string>;
}

function notesOn(api: Api, run: RunDetail): Note[] {
  const { id, method, methodReason, problem, shortened, verdicts, summary, mayAudit } = run;
  const notes: Note[] = [];
  const add = (kind: string, text: Note["text"] = () => kind) => notes.push({ run, kind, text });
  if (method !== "top5") add(methodReason);
  if (problem) add(problem);
  if (shortened > 0) add("shortened", () => `${shortened} of the prompts lost examples to fit the context.`);
  for (const { kind, message } of verdicts) add(kind, () => message);
  for (const state of ["too_long", "error"] as const) {
    if (!mayAudit || !summary?.counts[state]) continue;
    // The count alone names no cause.
    add(state, async () => {
      const [first] = (await api.answers.list({ id, state, limit: 1 })).answers;
      return first ? `The first to end as ${state} was question ${first.index + 1}: ${first.problem}` : "";
    });
  }
  return notes;
}

/** What a reader must know beside an evaluation's scores, a line each. */
export async function evaluationNotes(api: Api, { runs }: Pick<EvaluationDetail, "runs">): Promise<string[]> {
  const lines: string[] = [];
  let folded = false;
  for (const ofModel of groupBy(runs, (run) => `${run.model.id} ${Boolean(run.retrieval)}`).values()) {
    const notes = ofModel.flatMap((run) => notesOn(api, run));
    for (const alike of groupBy(notes, ({ kind }) => kind).values()) {
      const many = alike.length > MOST_REPEATS;
      folded ||= many;
      for (const { run, text } of many ? alike.slice(0, 1) : alike) {
        const scope = many ? `${alike.length} of ${ofModel.length} tasks` : run.task.name;
        const where = `${scope}${run.retrieval ? " with passages" : ""}${many ? `, such as ${run.task.name}` : ""}`;
        const said = await text();
        if (said) lines.push(`${run.model.name} on ${where}: ${said}`);
      }
    }
  }
  if (folded) lines.push("The evaluation's page in the portal, like --json, has each task's own notes.");
  return lines;
}
