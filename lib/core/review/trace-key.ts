import { LETTERS, type ValuePath } from "@/lib/core/harness/option-sources";
import { type Dict, equals, type Value } from "@/lib/core/python/values";
import { partsOf, type RowPart, replaced } from "./row-parts";
import type { ReviewedQuestion } from "./suspect";
import { askTheSame, type TaskRows } from "./task-rows";

/** One way of writing the right options into a column. Undefined if it cannot write these. */
type Spelling = (keys: number[]) => Value | undefined;

export interface KeyColumn {
  path: ValuePath;
  /** The row with these options as its key; undefined unless the task then reads exactly them. */
  write(keys: number[]): Dict | undefined;
}

/** The names that a row might give its options, each as a list in the options' order. */
function namings({ options }: ReviewedQuestion, choices: string[], parts: RowPart[]): Value[][] {
  const places = options.map((_, place) => place);
  const numbers = [places, places.map((place) => place + 1)];
  const lists = parts.flatMap(({ value }) =>
    Array.isArray(value) && value.length === options.length ? [value] : [],
  );
  const fieldsOfItems = lists.flatMap((list) =>
    list[0] instanceof Map
      ? [...list[0].keys()].map((field) =>
          list.map((item) => (item instanceof Map && item.get(field)) || null),
        )
      : [],
  );
  return [
    ...numbers,
    ...numbers.map((list) => list.map(String)),
    ...[LETTERS, LETTERS.map((letter) => letter.toLowerCase()), choices, options],
    ...[
      [false, true],
      [true, false],
    ],
    ...lists,
    ...fieldsOfItems,
  ];
}

function spellings(question: ReviewedQuestion, choices: string[], parts: RowPart[]): Spelling[] {
  const marks =
    (convert: (right: boolean) => Value): Spelling =>
    (keys) =>
      question.options.map((_, place) => convert(keys.includes(place)));
  return [
    marks(Number),
    marks(Boolean),
    ...namings(question, choices, parts).flatMap((names): Spelling[] => [
      ([key = -1, ...others]) => (others.length === 0 ? names[key] : undefined),
      (keys) => keys.map((key) => names[key] ?? null),
    ]),
  ];
}

/**
 * Finds where a row holds its key. A template cannot be run backwards, so this looks for a part that
 * spells the present key, and proves it by writing another and rendering the row again.
 */
export function traceKey(rows: TaskRows, row: Dict, question: ReviewedQuestion): KeyColumn | undefined {
  const parts = partsOf(row);
  const { choices } = rows.definition.templates;
  const known = spellings(question, Array.isArray(choices) ? choices : [], parts);
  const inOrder = (keys: number[]) => keys.toSorted((a, b) => a - b);
  for (const { path, value } of parts) {
    const fitting = known.filter((spell) => {
      const spelt = spell(question.keys);
      return spelt !== undefined && equals(spelt, value);
    });
    function write(keys: number[]): Dict | undefined {
      const candidates = fitting.flatMap((spell) => {
        const spelt = spell(keys);
        // True equals 1 in Python, but a column keeps its type.
        return spelt !== undefined && typeof spelt === typeof value ? [replaced(row, path, spelt)] : [];
      });
      return candidates.find((candidate) => {
        const read = rows.tryRead(candidate);
        return read && askTheSame(read, question) && inOrder(read.keys).join() === inOrder(keys).join();
      });
    }
    if (question.options.some((_, place) => question.keys.join() !== String(place) && write([place]))) {
      return { path, write };
    }
  }
  return undefined;
}
