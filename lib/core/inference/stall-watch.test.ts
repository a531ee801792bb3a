import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { createStallWatch } from "./stall-watch";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const silent = () => new Promise(() => {});
const answering = async () => {};

/** Keeps the first `overdue` replicas' requests overdue for a minute. */
async function outcome(checks, overdue) {
  const onWaiting = vi.fn();
  const stalls = createStallWatch({
    signal: new AbortController().signal,
    hasRelief: () => false,
    onWaiting,
  });
  const replicas = checks.map((check) => stalls.watch(check).options);
  for (let second = 0; second < 60; second++) {
    for (const { onOverdue } of replicas.slice(0, overdue)) onOverdue();
    await vi.advanceTimersByTimeAsync(1000);
  }
  return { givenUp: replicas.map(({ signal }) => signal.aborted), shownWaiting: onWaiting.mock.calls.length };
}

test("a silent replica is given up in favour of one that works", async () => {
  expect(await outcome([silent, answering], 1)).toEqual({ givenUp: [true, false], shownWaiting: 0 });
});

test("a replica that is busy with a long reply is left alone", async () => {
  expect(await outcome([answering, answering], 1)).toEqual({ givenUp: [false, false], shownWaiting: 0 });
});

test("when all are silent, as while a model loads, they are waited for and the job says so", async () => {
  expect(await outcome([silent, silent], 2)).toEqual({ givenUp: [false, false], shownWaiting: 2 });
});
