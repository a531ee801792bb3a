import { AREAS } from "@/lib/core/harness/definition";
import { isAveraged } from "@/lib/core/scoring/display";
import type { Outcomes } from "@/lib/core/scoring/outcomes";
import { averageDifference, type Difference, pairedDifference, sampleOf } from "@/lib/core/stats/paired";
import { holm, SIGNIFICANCE } from "@/lib/core/stats/tails";
import { describeRun, readOutcomes } from "@/lib/features/evaluations";
import type { RunPair } from "./pair-runs";
import type { AverageChange, Change, TaskChange } from "./schemas";

type Measured = Difference & Pick<Change, "firstValue" | "secondValue"> & { higherIsBetter: boolean };

const MOST_SUBJECTS = 2000;

function mean(values: ArrayLike<number>): number {
  let sum = 0;
  for (let at = 0; at < values.length; at++) sum += values[at] ?? 0;
  return sum / values.length;
}

function pick<Values extends Uint8Array | Uint32Array | Float64Array>(
  values: Values,
  rows: number[],
): Values {
  const picked = new (values.constructor as new (length: number) => Values)(rows.length);
  for (let at = 0; at < rows.length; at++) picked[at] = values[rows[at] ?? 0] ?? 0;
  return picked;
}

function judged<One extends Measured>(measured: One, adjustedP = 1): One & Change {
  const direction = measured.difference > 0 === measured.higherIsBetter ? "better" : "worse";
  return { ...measured, adjustedP, change: adjustedP < SIGNIFICANCE ? direction : "unclear" };
}

function bySubject(first: Outcomes, second: Outcomes, higherIsBetter: boolean): TaskChange["subjects"] {
  const { subjects, passages } = first;
  if (!subjects || subjects.names.length > MOST_SUBJECTS) return [];
  const members = subjects.names.map((): number[] => []);
  for (let at = 0; at < subjects.places.length; at++) members[subjects.places[at] ?? 0]?.push(at);
  const measured = subjects.names.flatMap((subject, place) => {
    const rows = members[place] ?? [];
    if (!subject || rows.length < 2) return [];
    const shared = passages && pick(passages, rows);
    const [before, after] = [pick(first.values, rows), pick(second.values, rows)];
    const difference = pairedDifference(sampleOf(before, shared), sampleOf(after, shared));
    return { subject, ...difference, firstValue: mean(before), secondValue: mean(after), higherIsBetter };
  });
  const adjusted = holm(measured.map(({ p }) => p));
  return measured
    .map((one, place) => judged(one, adjusted[place]))
    .sort((a, b) => a.difference - b.difference);
}

function measureTask(pair: RunPair, outcomes: Map<number, Outcomes>) {
  const [first, second] = [describeRun(pair.first), describeRun(pair.second)];
  const [before, after] = [outcomes.get(first.id), outcomes.get(second.id)];
  if (!before || !after || !first.score || !second.score) throw new Error("A completed run has no outcomes.");
  const { metric, higherIsBetter } = first.score;
  return {
    ...pairedDifference(sampleOf(before.values, before.passages), sampleOf(after.values, after.passages)),
    ...{
      task: first.task.name,
      area: pair.first.task.definition.area,
      metric,
      higherIsBetter,
      first,
      second,
    },
    firstValue: first.score.value,
    secondValue: second.score.value,
    subjects: bySubject(before, after, higherIsBetter),
  };
}

/** Tasks and averages are corrected together, and one that repeats another is not counted twice. */
export async function measure(
  pairs: RunPair[],
): Promise<{ results: TaskChange[]; averages: AverageChange[] }> {
  const ids = pairs.flatMap(({ first, second }) => [first.run.id, second.run.id]);
  const outcomes = await readOutcomes(ids, { bySubject: true });
  const tasks = pairs.map((pair) => measureTask(pair, outcomes));
  const averages = (["overall", ...AREAS] as const).flatMap((area) => {
    const members = tasks.filter((task) => isAveraged(task) && (area === "overall" || task.area === area));
    if (members.length === 0) return [];
    return {
      ...averageDifference(members),
      ...{ area, tasks: members.map(({ task }) => task), higherIsBetter: true },
      firstValue: mean(members.map(({ firstValue }) => firstValue)),
      secondValue: mean(members.map(({ secondValue }) => secondValue)),
    };
  });

  const tests = new Map([
    ...tasks.map(({ task, p }) => [task, p] as const),
    ...averages.map((average) => [average.tasks.join("/"), average.p] as const),
  ]);
  const corrected = holm([...tests.values()]);
  const adjusted = new Map([...tests.keys()].map((key, place) => [key, corrected[place]]));
  return {
    results: tasks.map((task) => judged(task, adjusted.get(task.task))),
    averages: averages.map((average) => judged(average, adjusted.get(average.tasks.join("/")))),
  };
}
