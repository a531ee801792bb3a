import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { outlastHang } from "./hung-requests";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const NEVER = 1e9;
const pass = (seconds) => vi.advanceTimersByTimeAsync(seconds * 1000);

/** A server whose replies take `seconds`, which has answered once already. */
async function server(seconds) {
  const url = new URL(`http://${crypto.randomUUID()}.test`);
  const state = { seconds, sent: 0, open: 0, answered: [] };
  const attempt = ({ signal }) =>
    new Promise((resolve, reject) => {
      const number = state.sent++;
      state.open++;
      setTimeout(resolve, Math.min(NEVER, state.seconds * 1000), { answered: true, number });
      signal.addEventListener("abort", reject);
    }).finally(() => state.open--);
  const ask = (request = {}) =>
    outlastHang(request, url, attempt).then(({ number }) => state.answered.push(number));
  void ask();
  await pass(seconds);
  return Object.assign(state, { ask, sent: 0, answered: [] });
}

test("hung requests are all answered soon after their server works again, however long it hung", async () => {
  const hung = await server(0.2);
  hung.seconds = NEVER;
  for (let lane = 0; lane < 8; lane++) void hung.ask();
  await pass(100);
  expect(hung.open).toBe(9);
  hung.seconds = 0.2;
  await pass(12);
  expect([hung.answered.length, hung.open]).toEqual([8, 0]);
});

test("a reply that takes minutes, as from a model that is loading, is waited for", async () => {
  const slow = await server(0.2);
  slow.seconds = 150;
  for (let lane = 0; lane < 3; lane++) void slow.ask();
  await pass(149);
  expect(slow.open).toBe(4);
  await pass(2);
  expect([slow.answered, slow.open]).toEqual([[0, 1, 2], 0]);
});

test("a server that is always slow gets no copies", async () => {
  const slow = await server(40);
  slow.seconds = 120;
  void slow.ask();
  await pass(121);
  expect([slow.sent, slow.answered]).toEqual([1, [0]]);
});

test("cancelling closes the request and its copy", async () => {
  const hung = await server(0.2);
  hung.seconds = NEVER;
  const cancel = new AbortController();
  const outcome = hung.ask({ signal: cancel.signal }).catch(() => "cancelled");
  await pass(10);
  expect(hung.open).toBe(2);
  cancel.abort();
  await pass(1);
  expect([await outcome, hung.open]).toEqual(["cancelled", 0]);
});
