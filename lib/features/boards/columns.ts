import { groupBy } from "@/lib/core/collections";
import { sha256 } from "@/lib/core/text/sha256";
import type { EndedRun } from "./read-runs";
import type { BoardColumn } from "./schemas";

export interface RunColumn {
  facts: BoardColumn;
  newest: EndedRun;
  /** By model: its latest run, and its latest completed one. */
  latest: Map<string, EndedRun>;
  completed: Map<string, EndedRun>;
}

function openColumn(run: EndedRun, identity: string, questions: number): RunColumn {
  const { version, shots, rotated, retrieval, method, chat, judge } = run;
  const key = sha256(identity).slice(0, 12);
  const facts = {
    key,
    version,
    shots,
    rotated,
    retrieval,
    method,
    chat,
    judge,
    questions,
    sampled: questions < run.size,
    models: 0,
  };
  return { facts, newest: run, latest: new Map(), completed: new Map() };
}

/** Sorts runs, given newest first, into each task's columns. A task's default column comes first. */
export function columnsByTask(runs: EndedRun[]): Map<string, RunColumn[]> {
  const columns = new Map<string, RunColumn>();
  for (const run of runs) {
    const questions = Math.min(run.sampleSize ?? run.size, run.size);
    const identity = [run.promptSetId, run.method, run.chat, run.judgeId, questions].join();
    const column = columns.get(identity) ?? openColumn(run, identity, questions);
    columns.set(identity, column);
    if (!column.latest.has(run.modelId)) column.latest.set(run.modelId, run);
    if (run.status === "completed" && !column.completed.has(run.modelId)) {
      column.completed.set(run.modelId, run);
      column.facts.models++;
    }
  }

  // Closed book comes first. The sort is stable, so among equals the newest stays first.
  const preferred = [...columns.values()].sort(
    ({ facts: a }, { facts: b }) =>
      Number(!!a.retrieval) - Number(!!b.retrieval) || b.models - a.models || b.questions - a.questions,
  );
  return groupBy(preferred, ({ newest }) => newest.task);
}
