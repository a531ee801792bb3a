import type { Question } from "@/lib/core/harness/question";
import type { TopToken } from "@/lib/core/inference/model";

export const TOP_COUNT = 5;

export function normalizeLabel(text: string): string {
  return text.trim().toLowerCase();
}

function choiceOf(choices: readonly string[], token: string): number {
  const spelling = normalizeLabel(token);
  return spelling === "" ? -1 : choices.findIndex((choice) => normalizeLabel(choice) === spelling);
}

/** The place of the choice named by the best valid token of the top five; -1 if none is valid. */
export function pickFromTop(choices: readonly string[], top: readonly TopToken[]): number {
  for (const { token } of top.slice(0, TOP_COUNT)) {
    const place = choiceOf(choices, token);
    if (place >= 0) return place;
  }
  return -1;
}

/** For each candidate, whether the top-five rule would accept it as an answer. */
export function validTokens(question: Pick<Question, "choices">, top: readonly TopToken[]): boolean[] {
  return top.map(({ token }, rank) => rank < TOP_COUNT && choiceOf(question.choices ?? [], token) >= 0);
}
