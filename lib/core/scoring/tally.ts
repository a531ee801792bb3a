import type { ScoringRules } from "@/lib/core/harness/definition";
import { type Aggregate, createAggregate } from "./aggregate";
import { createLabelTable } from "./label-table";
import type { Method } from "./methods";
import { CUT_OFF, OFF_LABELS, type PlannedMetric, planMetrics, SPACING_MISS } from "./metrics";
import { createNumbering, createOutcomeTally } from "./outcomes";
import { createRotationTally } from "./rotation";
import type { TaskShape } from "./shape";
import type { AnswerState, RunSummary } from "./summary";
import { findVerdicts } from "./verdicts";

export interface TalliedRow {
  position: number;
  variant: number;
  subject: string | null;
  tags?: Record<string, string> | null;
  passage?: string;
  targets?: string[];
  state: AnswerState;
  answer: string | null;
  metrics: Record<string, number> | null;
}

/** A column with more values than this identifies rows rather than grouping them, and is not broken down. */
const MOST_SLICES = 2000;

const byName = new Intl.Collator("en", { numeric: true }).compare;

function createBreakdown(metric: PlannedMetric | undefined) {
  const slices = new Map<string, Aggregate>();
  function intervalOf(slice: Aggregate) {
    if (metric?.aggregation !== "proportion" && metric?.aggregation !== "mean") return {};
    const { low, high } = slice.spread();
    return { low, high };
  }
  return {
    add(name: string, metrics: Record<string, number>, passage?: number): void {
      if (!metric || slices.size > MOST_SLICES) return;
      if (!slices.has(name)) slices.set(name, createAggregate(metric));
      slices.get(name)?.add(metrics, passage);
    },
    result: () =>
      [...(slices.size > MOST_SLICES ? [] : slices)]
        .map(([name, slice]) => ({ name, n: slice.size(), value: slice.value(), ...intervalOf(slice) }))
        .sort((a, b) => byName(a.name, b.name)),
  };
}

/** Sums up a run from its rows, which arrive ordered by position and then variant. */
export function createTally(rules: ScoringRules, method: Method, shape: TaskShape) {
  const plan = planMetrics(rules, method);
  const totals = plan.map((metric) => ({ metric, aggregate: createAggregate(metric) }));
  const subjects = createBreakdown(plan[0]);
  const tags = new Map<string, ReturnType<typeof createBreakdown>>();
  const rotations = createRotationTally();
  const counts = { correct: 0, wrong: 0, no_answer: 0, scored: 0, too_long: 0, error: 0 };
  const labelCounts = new Map(shape.labels?.map((label) => [label, 0]));
  let n = 0;
  const labelTable = createLabelTable(shape.labels ?? []);
  const rightAnswers = createAggregate({ key: "right", aggregation: "proportion", most: 1 });
  const outcomes = createOutcomeTally(plan[0] ?? { key: "", aggregation: "mean" });
  const passages = createNumbering();
  const flags = { offLabels: 0, cutOff: 0, spacingMisses: 0 };

  function add(row: TalliedRow): void {
    rotations.add(row.position, row.state);
    const failed = row.state === "error" || row.state === "too_long";
    if (failed || row.variant === 0) counts[row.state]++;
    if (failed || row.variant !== 0) return;

    n++;
    const metrics = row.metrics ?? {};
    const passage = row.passage === undefined ? undefined : passages.numberOf(row.passage || undefined);
    if (metrics[OFF_LABELS]) flags.offLabels++;
    if (metrics[CUT_OFF]) flags.cutOff++;
    if (metrics[SPACING_MISS]) flags.spacingMisses++;
    for (const { aggregate } of totals) aggregate.add(metrics, passage);
    rightAnswers.add({ right: Number(row.state === "correct") }, passage);
    outcomes.add(metrics, row.subject, passage);
    labelTable.add(row.targets?.[0], row.answer, row.state);
    if (row.subject !== null) subjects.add(row.subject, metrics, passage);
    for (const [tag, name] of Object.entries(row.tags ?? {})) {
      if (!tags.has(tag)) tags.set(tag, createBreakdown(plan[0]));
      tags.get(tag)?.add(name, metrics, passage);
    }
    if (row.answer === null) return;
    const times = labelCounts.get(row.answer);
    if (times !== undefined) labelCounts.set(row.answer, times + 1);
  }

  function summary(): RunSummary {
    const rotation = rotations.result();
    const metrics = totals
      .filter(({ aggregate }) => aggregate.size() > 0)
      .map(({ metric: { key, filter, higherIsBetter }, aggregate }) => ({
        metric: key,
        ...(filter === undefined ? {} : { filter }),
        value: aggregate.value(),
        ...aggregate.spread(),
        n: aggregate.size(),
        higherIsBetter,
      }));
    return {
      n,
      counts: { ...counts },
      metrics: [...metrics, ...rotation.metrics],
      subjects: subjects.result(),
      tags: [...tags].flatMap(([tag, breakdown]) => breakdown.result().map((slice) => ({ tag, ...slice }))),
      confusion: labelTable.result(),
      passages: passages.count() > 1 && passages.count() < n ? passages.count() : null,
      verdicts: findVerdicts({
        n,
        counts,
        shape,
        labelCounts: [...labelCounts.values()],
        rotation,
        interval: rightAnswers.spread(),
        ...flags,
      }),
    };
  }

  return { add, summary, outcomes: outcomes.result };
}
