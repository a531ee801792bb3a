/** How many rows had this right class and this predicted one. A prediction of -1 is no answer. */
export interface Cell {
  actual: number;
  predicted: number;
  count: number;
}

/** F1 with class 1 as the positive one; 0 when that class is neither present nor predicted. */
export function binaryF1(cells: Cell[]): number {
  let hits = 0;
  let mentions = 0;
  for (const { actual, predicted, count } of cells) {
    if (actual === 1 && predicted === 1) hits += count;
    mentions += count * (Number(actual === 1) + Number(predicted === 1));
  }
  return mentions === 0 ? 0 : (2 * hits) / mentions;
}

/** Matthews' correlation for any number of classes; 0 when either side never varies. */
export function matthews(cells: Cell[]): number {
  const actuals = new Map<number, number>();
  const predictions = new Map<number, number>();
  let n = 0;
  let right = 0;
  for (const { actual, predicted, count } of cells) {
    n += count;
    if (actual === predicted) right += count;
    actuals.set(actual, (actuals.get(actual) ?? 0) + count);
    predictions.set(predicted, (predictions.get(predicted) ?? 0) + count);
  }
  const dot = (a: Map<number, number>, b: Map<number, number>) =>
    [...a].reduce((sum, [label, count]) => sum + count * (b.get(label) ?? 0), 0);
  const scale = Math.sqrt((n * n - dot(actuals, actuals)) * (n * n - dot(predictions, predictions)));
  return scale === 0 ? 0 : (right * n - dot(actuals, predictions)) / scale;
}
