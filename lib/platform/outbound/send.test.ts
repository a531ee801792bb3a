import { getEventListeners, once } from "node:events";
import { createServer } from "node:http";
import { expect, onTestFinished, test, vi } from "vitest";
import { outboundFetch, readJson, send, sendForJson } from "./index";

/** A server that gives each request the next of `replies`, and the last one from then on. */
async function stub(...replies) {
  const seen = [];
  const server = createServer((request, response) => {
    seen.push(request);
    replies[Math.min(seen.length, replies.length) - 1](response);
  });
  const connections = vi.fn();
  await once(server.on("connection", connections).listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const url = `http://127.0.0.1:${server.address().port}`;
  return { url, seen, connections, request: { url, sensitivity: "public" } };
}

const reply =
  (status, text = "{}", headers = {}) =>
  (response) =>
    response.writeHead(status, headers).end(text);
const ok = reply(200, '{"ok":1}', { "content-type": "application/json" });
const redirect = (location) => reply(307, "", { location });

test("close-hold text goes only to a cleared destination", async () => {
  const { url, connections } = await stub(ok);
  await expect(send({ url, sensitivity: "close-hold" })).rejects.toMatchObject({ code: "forbidden" });
  await expect(outboundFetch({ sensitivity: "close-hold", cleared: false })(url)).rejects.toMatchObject({
    code: "forbidden",
  });
  expect(connections).not.toHaveBeenCalled();
  expect(await sendForJson({ url, sensitivity: "close-hold", cleared: true })).toMatchObject({
    json: { ok: 1 },
  });
});

test("connections are kept and shared", async () => {
  const { request, connections } = await stub(ok);
  for (let n = 0; n < 20; n++) await sendForJson(request);
  expect(connections.mock.calls.length).toBeLessThanOrEqual(2);
});

test.each([
  ["408", reply(408)],
  ["429", reply(429)],
  ["500", reply(500)],
  ["a dropped connection", (response) => response.destroy()],
  ["a garbled reply", reply(200, "{", { "content-type": "application/json" })],
  [
    "a reply cut short",
    (response) => response.writeHead(200, { "content-length": 9 }).write("{", () => response.destroy()),
  ],
])("%s gets three attempts", async (_, fault) => {
  const [passing, fetched, lasting] = await Promise.all([
    stub(fault, fault, ok),
    stub(fault, fault, ok),
    stub(fault),
  ]);
  const outcomes = await Promise.all([
    sendForJson(passing.request).then(({ json }) => json),
    outboundFetch({ sensitivity: "public" })(fetched.url).then((response) => response.json()),
    sendForJson(lasting.request).then(
      ({ ok }) => ok,
      () => false,
    ),
  ]);
  expect(outcomes).toEqual([{ ok: 1 }, { ok: 1 }, false]);
  expect(lasting.seen).toHaveLength(3);
});

test.each([
  [400, "bad", {}],
  [500, '{"error":{"type":"exceed_context_size_error"}}', {}],
  [429, '{"error":{"code":"insufficient_quota"}}', {}],
  [429, "later", { "retry-after": "3600" }],
])("%i %s is not tried again, and can still be read", async (status, text, headers) => {
  const { request, seen } = await stub(reply(status, text, headers));
  const answer = await send({ ...request, onOverload() {} });
  expect([answer.status, await answer.body.text(), seen.length]).toEqual([status, text, 1]);
});

test("Retry-After is obeyed", async () => {
  const { request } = await stub(reply(503, "", { "retry-after": "1" }), ok);
  const start = performance.now();
  await sendForJson(request);
  expect(performance.now() - start).toBeGreaterThan(950);
});

test("a caller that listens for overload outlasts three attempts", async () => {
  const { request } = await stub(
    reply(429),
    reply(503, "server busy"),
    reply(500, "Context size has been exceeded."),
    ok,
  );
  const onOverload = vi.fn();
  expect((await sendForJson({ ...request, onOverload })).ok).toBe(true);
  expect(onOverload).toHaveBeenCalledTimes(3);
});

test("a redirect is followed within its origin, and refused beyond it", async () => {
  const other = await stub(ok);
  const near = await stub(redirect("/moved"), ok);
  await sendForJson({ ...near.request, headers: { authorization: "key" } });
  expect(near.seen[1]).toMatchObject({ url: "/moved", headers: { authorization: "key" } });

  const far = await stub(redirect(other.url));
  await expect(send(far.request)).rejects.toThrow(`redirects to ${other.url}`);
  const closeHold = { ...far.request, sensitivity: "close-hold", cleared: true, followRedirects: true };
  await expect(send(closeHold)).rejects.toMatchObject({ kind: "blocked" });
  expect(other.connections).not.toHaveBeenCalled();
  await expect(send((await stub(redirect("/again"))).request)).rejects.toThrow(/in a circle/);
});

test("a download may leave its origin, without its credentials", async () => {
  const store = await stub(ok);
  const hub = await stub(redirect(store.url));
  const headers = { Authorization: "key", "api-key": "key", Range: "bytes=1-" };
  await sendForJson({ ...hub.request, headers, followRedirects: true });
  expect(Object.keys(store.seen[0].headers).sort()).toEqual(["connection", "host", "range"]);
});

test("a reply past its size limit is refused", async () => {
  const { request } = await stub(reply(200, JSON.stringify("x".repeat(2000))));
  await expect(readJson((await send(request)).body, 1000)).rejects.toMatchObject({ kind: "oversized" });
});

test("a reply that trickles runs out of time", async () => {
  const { request } = await stub((response) => {
    const drip = setInterval(() => response.write(" "), 5);
    response.on("close", () => clearInterval(drip));
  });
  await expect(sendForJson({ ...request, timeoutMs: 50 })).rejects.toThrow(/did not answer in time/);
});

test("HTTPS to a plain server, and a key that cannot be a header, are explained", async () => {
  const { url, request } = await stub(ok);
  await expect(send({ ...request, url: url.replace("http", "https") })).rejects.toThrow(/Try http:\/\//);
  await expect(send({ ...request, headers: { authorization: "a\nb" } })).rejects.toThrow(/on one line/);
});

test("one signal serves many calls without a warning or a leak, and ends a backoff", async () => {
  const warned = vi.spyOn(process, "emitWarning");
  const controller = new AbortController();
  const { signal } = controller;
  const { request } = await stub(ok);
  await Promise.all(Array.from({ length: 100 }, () => sendForJson({ ...request, signal })));
  await vi.waitFor(() => expect(getEventListeners(signal, "abort")).toEqual([]));
  expect(warned).not.toHaveBeenCalled();

  const busy = await stub(reply(429, "", { "retry-after": "30" }));
  const onOverload = () => setTimeout(() => controller.abort("cancelled"), 10);
  await expect(send({ ...busy.request, signal, onOverload })).rejects.toBe("cancelled");
});

test("outboundFetch passes a stream on as it arrives, and reports its breaking", async () => {
  let held;
  const { url } = await stub((response) => {
    held = response;
    response.writeHead(200, { "content-type": "text/event-stream" }).write("data: 1\n\n");
  });
  const reader = (
    await outboundFetch({ sensitivity: "public" })(url, { method: "POST", body: "{}" })
  ).body.getReader();
  expect(Buffer.from((await reader.read()).value).toString()).toBe("data: 1\n\n");
  held.destroy();
  await expect(reader.read()).rejects.toMatchObject({ kind: "unreachable" });
});
