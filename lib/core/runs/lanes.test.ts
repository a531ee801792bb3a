import { setImmediate as tick } from "node:timers/promises";
import { expect, test } from "vitest";
import { createConcurrency } from "./concurrency-tuner";
import { askInLanes } from "./lanes";

const questions = (prefixes, each) =>
  Array.from({ length: prefixes * each }, (_, id) => ({
    id,
    prefixId: Math.floor(id / each),
    prefixCost: 500,
    cost: 100,
  }));

async function* pagesOf(items, onRead = () => {}) {
  for (let from = 0; from < items.length; from += 500) {
    onRead(from);
    yield items.slice(from, from + 500);
  }
}

/** A server whose slots each remember their last prefix, and which counts the prefixes it computes. */
function slottedServer(count) {
  const slots = Array.from({ length: count }, () => ({ prefix: -1, busy: false, used: 0 }));
  const server = {
    asked: [],
    computed: 0,
    busiest: 0,
    concurrency: createConcurrency(count, true),
    cachePerSlot: true,
  };
  server.ask = async (item) => {
    const idle = slots.filter((slot) => !slot.busy).sort((a, b) => a.used - b.used);
    const slot = idle.find(({ prefix }) => prefix === item.prefixId) ?? idle[0];
    if (slot.prefix !== item.prefixId) server.computed++;
    Object.assign(slot, { prefix: item.prefixId, busy: true, used: server.asked.push(item.id) });
    server.busiest = Math.max(server.busiest, count - idle.length + 1);
    for (let wait = item.id % 3; wait >= 0; wait--) await tick();
    slot.busy = false;
    return true;
  };
  return server;
}

const sorted = (ids) => ids.toSorted((a, b) => a - b);

test("a server with slots computes each prefix once, with every slot in use", async () => {
  const server = slottedServer(4);
  const items = questions(12, 10);
  expect(await askInLanes(pagesOf(items), [server], () => false)).toBe("drained");
  expect(sorted(server.asked)).toEqual(items.map(({ id }) => id));
  expect(server).toMatchObject({ computed: 12, busiest: 4 });
});

test("idle slots join a long queue behind one prefix", async () => {
  const server = slottedServer(4);
  await askInLanes(pagesOf(questions(1, 200)), [server], () => false);
  expect(server).toMatchObject({ computed: 4, busiest: 4 });
});

test("a shared cache gets one request for a prefix before the rest", async () => {
  const flights = [];
  let flying = 0;
  const ask = async () => {
    flights.push(++flying);
    await tick();
    flying--;
    return true;
  };
  await askInLanes(
    pagesOf(questions(1, 40)),
    [{ concurrency: createConcurrency(8, true), cachePerSlot: false, ask }],
    () => false,
  );
  expect(flights.slice(0, 3)).toEqual([1, 1, 2]);
  expect(Math.max(...flights)).toBe(8);
});

test("only a few pages are read ahead of the answers", async () => {
  const server = slottedServer(4);
  let ahead = 0;
  const onRead = (from) => {
    ahead = Math.max(ahead, from - server.asked.length);
  };
  await askInLanes(pagesOf(questions(1, 20_000), onRead), [server], () => false);
  expect(server.asked).toHaveLength(20_000);
  expect(ahead).toBeLessThan(2000);
});

test("the questions of a replica that goes away are answered by another, and with none left the run waits", async () => {
  const gone = { concurrency: createConcurrency(4, true), cachePerSlot: true, ask: async () => false };
  const server = slottedServer(2);
  const items = questions(6, 5);
  expect(await askInLanes(pagesOf(items), [gone, server], () => false)).toBe("drained");
  expect(sorted(server.asked)).toEqual(items.map(({ id }) => id));
  expect(await askInLanes(pagesOf(items), [gone], () => false)).toBe("away");
});

test("stopping lets the requests in flight finish", async () => {
  const server = slottedServer(4);
  expect(await askInLanes(pagesOf(questions(4, 50)), [server], () => server.asked.length >= 20)).toBe(
    "stopped",
  );
  expect(server.asked).toHaveLength(20);
});

/** Drives a tuner against a server that runs `slots` requests at once, each taking 200 ms. */
function settle(concurrency, slots, start = 0) {
  const limits = [];
  for (let now = start; now < start + 300_000; now += 200 / Math.min(slots, concurrency.limit)) {
    concurrency.completed(now);
    limits.push(concurrency.limit);
  }
  return sorted(limits)[limits.length >> 1];
}

test.each([1, 4, 64, 200])("concurrency settles near a server's %i slots", (slots) => {
  const usual = settle(createConcurrency(slots === 1 ? 1 : 16, false), slots);
  expect(usual).toBeGreaterThanOrEqual(slots * 0.9);
  expect(usual).toBeLessThanOrEqual(Math.max(2 * slots, 16));
});

test("a fixed concurrency drops on overload, once for a burst, and comes back no higher", () => {
  const concurrency = createConcurrency(10, true);
  for (const at of [0, 1, 2]) concurrency.overloaded(at);
  expect(concurrency.limit).toBe(7);
  expect(settle(concurrency, 64, 10)).toBe(10);
});
