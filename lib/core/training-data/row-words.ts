import { type Example, partsOf, systemPromptsOf, type TrainingRow } from "./example";
import type { QuestionIndex } from "./question-index";
import { type Words, wordsOf } from "./words";

export const wordsByPart = (example: Example) => partsOf(example).map((texts) => wordsOf(...texts));

/** The owners of the questions that a row quotes. A caller that has its words already passes them. */
export function quotedBy(index: QuestionIndex, row: TrainingRow, parts: Words[] = wordsByPart(row)) {
  const all = [wordsOf(...systemPromptsOf(row)), ...parts];
  const words = {
    hashes: ([] as number[]).concat(...all.map(({ hashes }) => hashes)),
    marks: ([] as number[]).concat(...all.map(({ marks }) => marks)),
  };
  return index.ownersIn(words, { publication: "text" in row && row.origin.documentId !== undefined });
}
