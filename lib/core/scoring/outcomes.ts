import { binaryF1, type Cell, matthews } from "@/lib/core/stats/confusion";
import { perplexityOf } from "./aggregate";
import { ANSWER_PLACE, KEY_PLACE, type PlannedMetric } from "./metrics";

/** What paired tests need of a run: an entry for each question, in the order of the rows. */
export interface Outcomes {
  /** Their mean is the main metric. Bytes are right (1) or wrong (0). */
  values: Uint8Array | Float64Array;
  /** Equal numbers share a passage; null when none is shared. */
  passages: Uint32Array | null;
  /** Null where a subject's score is not the mean of its values, or there are no subjects. */
  subjects: { names: string[]; places: Uint32Array } | null;
}

/** Numbers names from 0 as they first appear. A missing name is like no other. */
export function createNumbering() {
  const numbers = new Map<string, number>();
  let count = 0;
  return {
    numberOf(name: string | undefined): number {
      if (name === undefined) return count++;
      if (!numbers.has(name)) numbers.set(name, count++);
      return numbers.get(name) ?? 0;
    },
    names: () => [...numbers.keys()],
    count: () => count,
  };
}

type Numbers = Uint8Array | Uint32Array | Float64Array;

/** A list that grows outside the heap, where a million numbers would be copied and collected again and again. */
function createColumn<List extends Numbers>(Kind: new (length: number) => List) {
  let list = new Kind(256);
  let length = 0;
  return {
    push(value: number): void {
      if (length === list.length) {
        const longer = new Kind(2 * length);
        longer.set(list);
        list = longer;
      }
      list[length++] = value;
    },
    values: () => list.subarray(0, length) as List,
  };
}

const meanOf = (values: Float64Array) => values.reduce((sum, value) => sum + value, 0) / values.length;

const CLASSES = 2 ** 16;

/** Jackknife pseudo-values, which let a statistic of the whole table be tested like a mean. */
function pseudoValues(codes: Float64Array, statistic: (cells: Cell[]) => number): Float64Array {
  const counts = new Map<number, number>();
  for (const code of codes) counts.set(code, (counts.get(code) ?? 0) + 1);
  const without = (left?: number) =>
    statistic(
      [...counts].map(([code, count]) => ({
        actual: Math.floor(code / CLASSES) - 1,
        predicted: (code % CLASSES) - 1,
        count: count - Number(code === left),
      })),
    );
  const pulls = new Map([...counts.keys()].map((code) => [code, (1 - codes.length) * without(code)]));
  const values = codes.map((code) => pulls.get(code) ?? 0);
  const shift = without() - meanOf(values);
  return values.map((value) => value + shift);
}

function valuesOf(raw: Outcomes["values"], aggregation: PlannedMetric["aggregation"]): Outcomes["values"] {
  if (raw instanceof Uint8Array || aggregation === "mean") return raw;
  if (aggregation !== "perplexity") return pseudoValues(raw, aggregation === "f1" ? binaryF1 : matthews);
  const mean = meanOf(raw);
  return raw.map((logprob) => perplexityOf(mean) * (1 + mean - logprob));
}

export function createOutcomeTally({ key, aggregation }: Pick<PlannedMetric, "key" | "aggregation">) {
  const byTable = aggregation === "f1" || aggregation === "matthews_corrcoef";
  const subjects = createNumbering();
  const rows = {
    raw: createColumn<Outcomes["values"]>(aggregation === "proportion" ? Uint8Array : Float64Array),
    passages: createColumn(Uint32Array),
    subjects: createColumn(Uint32Array),
  };
  return {
    add(metrics: Record<string, number>, subject: string | null, passage: number | undefined): void {
      const cell = ((metrics[KEY_PLACE] ?? -1) + 1) * CLASSES + (metrics[ANSWER_PLACE] ?? -1) + 1;
      rows.raw.push(byTable ? cell : (metrics[key] ?? 0));
      rows.subjects.push(subjects.numberOf(subject ?? ""));
      if (passage !== undefined) rows.passages.push(passage);
    },
    result(): Outcomes {
      const bySubject = (aggregation === "proportion" || aggregation === "mean") && subjects.count() > 1;
      const passages = rows.passages.values();
      return {
        values: valuesOf(rows.raw.values(), aggregation),
        passages: new Set(passages).size < passages.length ? passages : null,
        subjects: bySubject ? { names: subjects.names(), places: rows.subjects.values() } : null,
      };
    },
  };
}
