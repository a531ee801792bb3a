import type { AnswerState, Confusion } from "./summary";

/** Counts each pair of key and answer, for a task whose questions share their labels. */
export function createLabelTable(labels: string[]) {
  const places = new Map(labels.map((label, place) => [label, place]));
  const counts = labels.map(() => new Array<number>(labels.length + 1).fill(0));
  return {
    /** Where several labels are right, a right answer is its own key. */
    add(key: string | undefined, answer: string | null, state: AnswerState): void {
      const given = (answer === null ? undefined : places.get(answer)) ?? labels.length;
      const row = counts[state === "correct" ? given : (places.get(key ?? "") ?? -1)];
      if (row && state !== "scored") row[given] = (row[given] ?? 0) + 1;
    },
    result(): Confusion | null {
      const recalls = counts.flatMap((row, place) => {
        const total = row.reduce((sum, count) => sum + count, 0);
        return total === 0 ? [] : (row[place] ?? 0) / total;
      });
      if (recalls.length === 0) return null;
      const balancedAccuracy = recalls.reduce((sum, recall) => sum + recall, 0) / recalls.length;
      return { labels, counts: counts.map((row) => [...row]), balancedAccuracy };
    },
  };
}
