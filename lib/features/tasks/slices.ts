import { setImmediate as nextTurn } from "node:timers/promises";
import { Refusal } from "@/lib/core/errors";
import { createDeadline } from "@/lib/core/scoring/deadline";

const SLICE_MS = 50;

/** Runs a stretch of work whose length a task's author decides. */
export type Guard = <Result>(work: () => Result) => Result;

export const unguarded: Guard = (work) => work();

/** For the web process, which serves nobody else meanwhile: it breaks off a stretch after a second. */
export function createGuard(): Guard {
  const deadline = createDeadline();
  return (work) => {
    const done = deadline(() => ({ result: work() }));
    if (done) return done.result;
    throw new Refusal(
      "too_large",
      "The task takes too long to render in the portal. Simplify its templates, or use fewer examples or members.",
    );
  };
}

/** Converts rows in order, and lets other work run between short slices. */
export async function* inSlices<Out>(
  pages: AsyncIterable<string[]>,
  convert: (row: string, position: number) => Out,
  guard: Guard,
): AsyncGenerator<Out[]> {
  let position = 0;
  for await (const rows of pages) {
    for (let at = 0; at < rows.length; await nextTurn()) {
      yield guard(() => {
        const until = performance.now() + SLICE_MS;
        const slice: Out[] = [];
        do slice.push(convert(rows[at++] as string, position++));
        while (at < rows.length && performance.now() < until);
        return slice;
      });
    }
  }
}
