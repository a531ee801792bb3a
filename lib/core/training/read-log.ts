import type { LogCursor } from "./job-state";

export const METRICS = { loss: "loss", validationLoss: "eval_loss", learningRate: "learning_rate" } as const;
export type Metric = keyof typeof METRICS;

export interface Point {
  stage: number;
  step: number;
  metric: Metric;
  value: number;
}

// biome-ignore lint/suspicious/noControlCharactersInRegex: terminals' escapes start with one
const ESCAPES = /\x1b\[[\d;?]*[A-Za-z]|[\x00-\x08\x0b\x0c\x0e-\x1f]/g;
const BAR = /\s*\d+%\|[^|]*\| *\d+\/(\d+) \[[^<\]]*<([^,\]]*)[^\]]*\]/;
const STAGE_START = /^MilBench: stage (\d+) of \d+ starts after step (\d+)\./;
const LONGEST_LINE = 2000;

/** Axolotl quotes its numbers, and older releases do not. */
function numberIn(line: string, key: string): number | undefined {
  const text = new RegExp(`[{ ]'${key}': '?([^',}]+)`).exec(line)?.[1];
  return text === undefined ? undefined : Number(text);
}

function secondsOf(clock: string): number | null {
  const seconds = clock.split(":").reduce((sum, part) => sum * 60 + Number(part), 0);
  return Number.isFinite(seconds) ? seconds : null;
}

/** Transformers prints a NaN loss as 0, and only the gradient's norm gives it away. */
export function showsNanLoss(line: string): boolean {
  if (!line.includes("{'loss'")) return false;
  const loss = numberIn(line, "loss");
  return !Number.isFinite(loss) || (loss === 0 && !Number.isFinite(numberIn(line, "grad_norm") ?? 0));
}

/**
 * Reads the next piece of a log, which ends at a line's end. Axolotl prints no step with a loss, so steps
 * are counted from the script's line that starts a stage, in each stage's `logging_steps`.
 */
export function readLog(text: string, from: LogCursor, loggingSteps: number[]) {
  const cursor = { ...from };
  const lines: string[] = [];
  let points: Point[] = [];
  /** Points after these were lost with the run that made them. */
  const restarts: { stage: number; step: number }[] = [];

  for (const raw of text.split(/[\r\n]+/)) {
    const piece = raw.slice(0, LONGEST_LINE).replace(ESCAPES, "");
    const bar = BAR.exec(piece);
    // Training draws the first bar without a label; evaluation draws later ones.
    if (bar?.index === 0 && cursor.stage > 0) {
      cursor.steps ??= Number(bar[1]);
      if (cursor.steps === Number(bar[1])) cursor.secondsLeft = secondsOf(bar[2] ?? "");
    }
    const line = (bar ? piece.slice(bar.index + bar[0].length) : piece).trimEnd();
    if (!line) continue;
    lines.push(line);

    const start = STAGE_START.exec(line);
    if (start) {
      const [stage, step] = [Number(start[1]), Number(start[2])];
      Object.assign(cursor, { stage, step, steps: null, secondsLeft: null });
      points = points.filter((point) => point.stage !== stage || point.step <= step);
      restarts.push({ stage, step });
    }
    if (cursor.stage === 0 || !line.includes("{'")) continue;
    if (line.includes("{'loss'")) {
      const every = loggingSteps[cursor.stage - 1] ?? 1;
      cursor.step = Math.min((Math.floor(cursor.step / every) + 1) * every, cursor.steps ?? Infinity);
    }
    if (showsNanLoss(line)) continue;
    for (const [metric, key] of Object.entries(METRICS) as [Metric, string][]) {
      const value = numberIn(line, key) ?? Number.NaN;
      if (Number.isFinite(value)) points.push({ stage: cursor.stage, step: cursor.step, metric, value });
    }
  }
  return { cursor, lines, points, restarts };
}
