import { Refusal } from "@/lib/core/errors";
import { str } from "@/lib/core/python/print";
import { Random } from "@/lib/core/python/random";
import { type Dict, equals } from "@/lib/core/python/values";
import type { ExampleRules } from "./definition";
import { type Columns, type Field, inRow, parseRow } from "./fields";

/** lm-evaluation-harness's default seed for drawing examples. */
const SEED = 1234;

export interface Candidate {
  row: Dict;
  position: number;
}

export interface ExamplePool {
  /** How messages name it, such as `split "dev"`. */
  name: string;
  rows: string[];
  keeps: Field<boolean>;
}

/**
 * Chooses each question's examples with lm-evaluation-harness's draws, so it must see every scored row
 * in order. Where that harness would show a question as its own example, another row takes the place,
 * without a draw; if there is no other, the question has one example fewer.
 */
export function createExamplePicker(rules: ExampleRules, shots: number, pool: ExamplePool, columns: Columns) {
  const column =
    rules.filterColumn === null ? null : columns.column("fewshot_config.filter_column", rules.filterColumn);
  const groupOf = (row: Dict) => (column ? str(column(row)) : "");
  const groups = new Map<string, Candidate[]>();
  for (const [position, json] of shots > 0 ? pool.rows.entries() : []) {
    inRow(pool.name, position, () => {
      const row = parseRow(json, rules.samples ? [] : columns.names);
      if (!pool.keeps(row)) return;
      const group = groups.get(groupOf(row)) ?? [];
      groups.set(groupOf(row), group);
      group.push({ row, position });
    });
  }
  const random = new Random(SEED);

  function draw(row: Dict, candidates: Candidate[]): Candidate[] {
    if (!rules.drawsSpare) return random.sample(candidates, shots);
    const differs = (candidate: Candidate) => !equals(candidate.row, row);
    const drawn = random.sample(candidates, shots + 1).filter(differs);
    return drawn.length >= shots ? drawn.slice(0, shots) : random.sample(candidates.filter(differs), shots);
  }

  return (row: Dict, isSameQuestion: (candidate: Candidate) => boolean): Candidate[] => {
    if (shots === 0) return [];
    const candidates = groups.get(groupOf(row)) ?? [];
    if (candidates.length < shots) {
      const group = column ? ` whose ${rules.filterColumn} is "${groupOf(row).slice(0, 60)}"` : "";
      const problem = `${shots} examples are needed, but ${pool.name} has ${candidates.length} rows${group}.`;
      throw new Refusal("invalid", `${problem} Add examples, or ask for fewer shots.`, {
        details: { setting: "num_fewshot" },
      });
    }
    const drawn = rules.sampler === "first_n" ? candidates.slice(0, shots) : draw(row, candidates);
    const chosen = drawn.filter((candidate) => !isSameQuestion(candidate));
    for (const candidate of candidates) {
      if (chosen.length === shots) break;
      if (!drawn.includes(candidate) && !isSameQuestion(candidate)) chosen.push(candidate);
    }
    return chosen;
  };
}
