import { wilson } from "@/lib/core/stats/intervals";
import { Moments } from "@/lib/core/stats/moments";
import type { AnswerState, MetricResult } from "./summary";

export interface RotationResult {
  metrics: MetricResult[];
  /** Questions graded in several orders, and how many of them were right in only some. */
  n: number;
  unsteady: number;
}

/** Follows each question through its rotations. Rows must arrive grouped by position. */
export function createRotationTally() {
  const finished = { shares: new Moments(), always: new Moments(), unsteady: 0 };
  let open = { position: -1, asked: 0, right: 0, graded: true };

  function close(into: typeof finished): void {
    if (open.asked < 2 || !open.graded) return;
    into.shares.add(open.right / open.asked);
    into.always.add(Number(open.right === open.asked));
    if (open.right > 0 && open.right < open.asked) into.unsteady++;
  }

  function add(position: number, state: AnswerState): void {
    if (position !== open.position) {
      close(finished);
      open = { position, asked: 0, right: 0, graded: true };
    }
    open.asked++;
    if (state === "correct") open.right++;
    else if (state !== "wrong" && state !== "no_answer") open.graded = false;
  }

  function result(): RotationResult {
    // The last question is closed on a copy, since more of its rotations may still come.
    const all = { ...finished, shares: finished.shares.copy(), always: finished.always.copy() };
    close(all);
    const { shares, always, unsteady } = all;
    const { n } = shares;
    const common = (moments: Moments) => ({
      value: moments.mean,
      stderr: moments.stderr,
      n,
      higherIsBetter: true,
    });
    const metrics = [
      { metric: "acc_rotation_mean", ...common(shares), ...shares.interval(0, 1) },
      { metric: "acc_every_rotation", ...common(always), ...wilson(always.sum, n) },
    ];
    return { metrics: n > 0 ? metrics : [], n, unsteady };
  }

  return { add, result };
}
