import { db } from "@/db/client";
import { sha256 } from "@/lib/core/text/sha256";
import type { TrainingRow } from "@/lib/core/training-data/example";
import { QuestionIndex } from "@/lib/core/training-data/question-index";
import { questionsIn, shownColumns } from "@/lib/core/training-data/question-text";
import type { GateReport } from "@/lib/core/training-data/recipe";
import { quotedBy } from "@/lib/core/training-data/row-words";
import type { Words } from "@/lib/core/training-data/words";
import { readRows } from "@/lib/features/datasets";
import type { Working } from "@/lib/platform/jobs/job-kind";
import { type EvaluationData, readEvaluationData } from "./evaluation-data";

/** Each distinct choice of columns in which tasks show a split. A bank or close-hold data counts whole. */
function readingsOf({ dataset, versions, definitions }: EvaluationData, split: string, columns: string[]) {
  const readers = definitions.filter((task) => [task.scoredSplit, task.exampleSplit].includes(split));
  const whole = dataset.closeHold || versions.some(({ bank }) => bank);
  const readings = readers.map((definition) => shownColumns(columns, definition));
  if (readers.length === 0 && whole) readings.push(shownColumns(columns, definitions[0]));
  return [...new Map(readings.map((names) => [JSON.stringify(names), names])).values()];
}

async function* questionsOf(data: EvaluationData) {
  for (const version of data.versions) {
    for (const { name, columns } of version.splits) {
      const readings = readingsOf(data, name, columns);
      if (readings.length === 0) continue;
      for await (const rows of readRows(db(), version, name))
        yield rows.flatMap((row) => readings.flatMap((shown) => questionsIn(row, shown)));
    }
  }
}

function fingerprintOf(held: EvaluationData[]): string {
  const read = held.map((data) => [
    data.dataset.closeHold,
    data.versions.map(({ id, splits }) => [
      id,
      splits.map(({ name, columns }) => readingsOf(data, name, columns).sort()),
    ]),
  ]);
  return sha256(JSON.stringify(read));
}

/** It changes whenever the gate would hold other questions. It reads none of them. */
export const gateFingerprint = async () => fingerprintOf((await readEvaluationData()).held);

/** The contamination gate, holding every evaluation question that is stored now. */
export async function openGate({ signal, report }: Working) {
  const { held, lacking } = await readEvaluationData();
  const index = new QuestionIndex();
  report({ stage: "Reading the evaluation questions" });
  for (const [owner, data] of held.entries()) {
    for await (const questions of questionsOf(data)) {
      signal.throwIfAborted();
      for (const question of questions) index.add(owner, question);
    }
  }
  const open = held.filter(({ dataset }) => !dataset.closeHold);
  const findings: GateReport = {
    checked: open.map(({ dataset, definitions }) => ({
      tasks: definitions.length > 0 ? [...new Set(definitions.map(({ name }) => name))] : [dataset.name],
      rows: 0,
    })),
    closeHold: { datasets: held.length - open.length, rows: 0 },
    unchecked: lacking,
  };

  /** Whether a row quotes a question. Only one that no public question explains counts as close-hold. */
  function stopsRow(row: TrainingRow, parts?: Words[]): boolean {
    const owners = quotedBy(index, row, parts);
    if (owners.size === 0) return false;
    const named = [...owners].flatMap((owner) => findings.checked[owner] ?? []);
    for (const tally of named.length > 0 ? named : [findings.closeHold]) tally.rows++;
    return true;
  }
  return { stopsRow, findings, fingerprint: fingerprintOf(held) };
}
