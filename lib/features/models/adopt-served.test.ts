import { expect, test } from "vitest";
import { apiAs, operator } from "@/e2e/support/evaluating";
import { addUser, withInstallation } from "@/e2e/support/installation";
import { actionsOn, giveResults, refusalOf, register, serve } from "@/e2e/support/registry";

withInstallation();

const adopt = ({ url, model }, more = {}) => operator.models.adopt({ url, model, ...more });
const registry = async () => [await operator.servers.list(), await operator.models.list()];

test("gives the same uncleared model every time, even to commands that start together", async () => {
  const server = await serve();
  const adopted = await Promise.all([
    adopt(server),
    adopt(server),
    adopt(server, { url: `${server.url}/v1` }),
  ]);
  expect(new Set(adopted.map(({ id }) => id)).size).toBe(1);
  expect(adopted[0]).toMatchObject({ name: server.model, urls: [server.url], cleared: false });
  expect(await actionsOn(adopted[0])).toEqual(["model.add"]);
  await operator.models.update({ id: adopted[0].id, name: "Renamed" });
  expect((await adopt(server)).name).toBe("Renamed");
});

test("stores nothing for a wrong key, name or URL, or for an evaluator", async () => {
  const server = await serve({ apiKey: "right" });
  const before = await registry();
  expect((await refusalOf(adopt(server, { apiKey: "wrong" }))).message).toMatch(/refused the API key/);
  expect((await refusalOf(adopt(server, { apiKey: "right", model: "typo" }))).message).toContain(
    server.model,
  );
  expect((await refusalOf(operator.models.adopt({ url: server.url }))).code).toBe("invalid");
  const input = { url: server.url, model: server.model, apiKey: "right" };
  expect((await refusalOf(apiAs(await addUser("evaluator")).models.adopt(input))).code).toBe("forbidden");
  await server.down();
  expect((await refusalOf(operator.models.adopt(input))).code).toBe("unavailable");
  expect(await registry()).toEqual(before);
});

test("uses a stored key, and does not replace it", async () => {
  const server = await serve({ apiKey: "right" });
  const { id } = await adopt(server, { apiKey: "right" });
  expect((await refusalOf(adopt(server, { apiKey: "newer" }))).message).toMatch(/Another key is stored/);
  expect((await adopt(server)).id).toBe(id);
});

test("the same name at another URL is another model", async () => {
  const [first, second] = [await serve({ models: ["llama"] }), await serve({ models: ["llama"] })];
  const original = await adopt(first);
  expect(await adopt(second)).toMatchObject({ name: "llama (2)", urls: [second.url] });
  expect(await operator.models.get(original)).toEqual(original);
});

test("never gives a model that has replicas at other URLs", async () => {
  const first = await register();
  const second = await register({ models: [first.model] });
  await operator.models.add({ replicas: [first.replica, second.replica] });
  const asked = second.requests.all;
  expect((await adopt(first)).urls).toEqual([first.url]);
  expect(second.requests.all).toBe(asked);
});

test("other weights at the same URL get a name of their own once there are results", async () => {
  let letter = "A";
  const server = await serve({ answer: () => letter });
  const original = await adopt(server);
  letter = "B";
  expect((await adopt(server)).id).toBe(original.id);
  await giveResults(original);
  letter = "C";
  expect((await adopt(server)).name).toBe(`${server.model} (2)`);
  expect((await operator.models.get(original)).status).toBe("displaced");
  letter = "B";
  expect(await adopt(server)).toMatchObject({ id: original.id, status: "ready" });
});
