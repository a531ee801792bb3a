import { firstOf, mapBatches } from "@/lib/adapters/dataset-files/batches";
import { isLopsided } from "@/lib/core/banks/key-tally";
import { Refusal } from "@/lib/core/errors";
import type { SplitSource } from "@/lib/features/datasets";
import { EXAMPLES } from "./schemas";

/** A bank is scored by these columns, where its file has them. */
export const USUAL_TAGS = ["course", "level"];

export function isQuestion(row: string): boolean {
  const { question, choices, answer } = JSON.parse(row);
  const hasOptions =
    Array.isArray(choices) && choices.length > 1 && choices.every((text) => typeof text === "string");
  return typeof question === "string" && hasOptions && Number.isInteger(answer) && answer in choices;
}

export function keysAreLopsided(questions: string[]): boolean {
  const keys: number[] = questions.map((row) => JSON.parse(row).answer);
  return isLopsided([...new Set(keys)].map((place) => keys.filter((key) => key === place).length));
}

export const firstRows = (split: SplitSource, count: number) => firstOf(split.rows(), count);

export function mapRows(split: SplitSource, change: (row: string) => string): SplitSource {
  return { name: split.name, rows: () => mapBatches(split.rows(), (batch) => batch.map(change)) };
}

/** A header such as "Course" names the same tag as another exam's "course". */
export function withUsualTagNames(split: SplitSource, columns: string[]): SplitSource {
  const misspelt = columns.filter(
    (name) => USUAL_TAGS.includes(name.toLowerCase()) && !columns.includes(name.toLowerCase()),
  );
  const renamed = (row: string, name: string) => row.replace(`,"${name}":`, `,"${name.toLowerCase()}":`);
  return misspelt.length === 0 ? split : mapRows(split, (row) => misspelt.reduce(renamed, row));
}

/** Adds columns to each row, leaving the rest of its text as it is. */
export function withTags(split: SplitSource, tags: Record<string, string>): SplitSource {
  const names = Object.keys(tags);
  if (names.length === 0) return split;
  const members = JSON.stringify(tags).slice(1);
  const quoted = names.map((name) => JSON.stringify(name));
  return mapRows(split, (row) => {
    const own =
      quoted.some((key) => row.includes(key)) && names.find((name) => Object.hasOwn(JSON.parse(row), name));
    if (own) {
      const message = `The file has its own "${own}" column, which the tag would overwrite. Leave the tag out.`;
      throw new Refusal("invalid", message, { details: { field: "tags" } });
    }
    return /^\{\s*\}/.test(row) ? `{${members}` : `${row.slice(0, row.lastIndexOf("}"))},${members}`;
  });
}

/** Moves the first questions into split `dev`, where they are shown to the model and not scored. */
export async function reserveExamples(scored: SplitSource): Promise<SplitSource[]> {
  const first = await firstRows(scored, EXAMPLES + 1);
  if (first.length <= EXAMPLES) {
    const message = `Reserving ${EXAMPLES} examples would leave nothing to score: the file has ${first.length} usable questions.`;
    throw new Refusal("invalid", message, { details: { field: "examples" } });
  }
  async function* examples() {
    yield first.slice(0, EXAMPLES);
  }
  async function* rest() {
    let seen = 0;
    for await (const batch of scored.rows()) {
      yield batch.slice(Math.max(0, EXAMPLES - seen));
      seen += batch.length;
    }
  }
  return [
    { name: "dev", rows: examples },
    { name: scored.name, rows: rest },
  ];
}
