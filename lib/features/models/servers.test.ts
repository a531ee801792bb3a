import { expect, test } from "vitest";
import { db } from "@/db/client";
import { auditLog } from "@/db/schema/audit-log";
import { servers } from "@/db/schema/models";
import { apiAs, operator } from "@/e2e/support/evaluating";
import { addUser, withInstallation } from "@/e2e/support/installation";
import { actionsOn, auditOf, giveResults, refusalOf, register, serve } from "@/e2e/support/registry";
import { openReplicas, readModel, requireClearance } from "./index";

withInstallation();

const KEY = "sk-first-secret";
const listed = async (url) => (await operator.servers.list()).find((server) => server.url === url);

test("registers a server once, however its URL is spelt, and offers its models", async () => {
  const { url } = await serve({ models: ["small", "large"] });
  const added = await operator.servers.add({ url: ` ${url}/v1/ ` });
  expect(added).toMatchObject({ url, offered: ["small", "large"], clearance: null, hasKey: false });
  expect(await operator.servers.offered(added)).toEqual(["small", "large"]);
  expect(await refusalOf(operator.servers.add({ url }))).toMatchObject({ code: "conflict" });
  expect(await actionsOn(added)).toEqual(["server.add"]);
});

test("names the field at fault for a wrong URL or key, and stores nothing", async () => {
  const server = await serve({ apiKey: KEY });
  const fieldOf = async (input) => (await refusalOf(operator.servers.add(input))).data.field;
  expect(await fieldOf({ url: server.url })).toBe("apiKey");
  expect(await fieldOf({ url: server.url, apiKey: "sk-wrong" })).toBe("apiKey");
  expect(await fieldOf({ url: server.url, apiKey: "sk\nX-Injected: 1" })).toBe("apiKey");
  expect(await fieldOf({ url: "ftp://files" })).toBe("url");
  await server.down();
  expect(await fieldOf({ url: server.url, apiKey: KEY })).toBe("url");
  expect(await listed(server.url)).toBeUndefined();
});

test("a key is in no output, audit row or column, even when the server echoes it", async () => {
  const server = await register({ apiKey: KEY });
  const model = await operator.models.add({ replicas: [server.replica] });
  server.fail({ with: 400 });
  const probed = await operator.models.probe(model);
  expect(probed.replicas[0].problem).toContain("[key]");
  const tables = [await db().select().from(servers), await db().select().from(auditLog)];
  expect(JSON.stringify([model, probed, await operator.servers.list(), tables])).not.toContain(KEY);
  const { replicas } = await openReplicas(await readModel(model.id), {});
  expect(replicas[0].endpoint.apiKey).toBe(KEY);
});

test("another URL is never sent the stored key, and loses it and the clearance", async () => {
  const server = await register({ apiKey: KEY });
  await operator.models.add({ replicas: [server.replica] });
  await operator.servers.clear({ id: server.id });
  const locked = await serve({ models: [server.model], apiKey: KEY });
  const refusal = await refusalOf(operator.servers.update({ id: server.id, url: locked.url }));
  expect(refusal.message).toMatch(/needs an API key/);
  const respelt = await operator.servers.update({ id: server.id, url: `${server.url}/v1` });
  expect(respelt).toMatchObject({ hasKey: true, clearance: { by: "operator" } });

  const open = await serve({ models: [server.model] });
  const moved = await operator.servers.update({ id: server.id, url: open.url });
  expect(moved).toMatchObject({ url: open.url, hasKey: false, clearance: null });
  expect((await auditOf(server)).at(-1).details).toEqual({
    to: open.url,
    key: "removed",
    clearanceWithdrawn: true,
  });
  const stale = await refusalOf(operator.servers.clear({ id: server.id, url: server.url }));
  expect(stale.message).toMatch(/has just been changed/);
});

test("a new key keeps the clearance", async () => {
  const server = await register();
  await operator.servers.clear({ id: server.id });
  const changed = await operator.servers.update({ id: server.id, apiKey: KEY });
  expect(changed).toMatchObject({ hasKey: true, clearance: { by: "operator" } });
  expect((await operator.servers.update({ id: server.id, apiKey: "" })).hasKey).toBe(false);
});

test("a server cannot move to an address with other weights under the same name", async () => {
  const server = await register({ answer: () => "A" });
  await operator.models.add({ replicas: [server.replica] });
  const other = await serve({ models: [server.model], answer: () => "B" });
  const refusal = await refusalOf(operator.servers.update({ id: server.id, url: other.url }));
  expect(refusal.message).toMatch(/different probabilities/);
  expect(await listed(server.url)).toBeDefined();
});

test("a proposal is not contacted until an administrator approves it", async () => {
  const [evaluator, admin] = [await addUser("evaluator"), await addUser("admin")];
  const { url, model, requests } = await serve({ apiKey: KEY });
  const { id, request } = await apiAs(evaluator).servers.propose({ url, apiKey: KEY, note: "The lab's GPU" });
  expect(request).toMatchObject({ kind: "approval", by: evaluator.email, note: "The lab's GPU" });
  const api = apiAs(admin);
  for (const early of [
    () => api.servers.offered({ id }),
    () => api.servers.clear({ id }),
    () => api.servers.update({ id, apiKey: KEY }),
    () => api.models.add({ replicas: [{ serverId: id, servedName: model }] }),
    () => api.models.adopt({ url, model }),
  ]) {
    expect((await refusalOf(early())).message).toMatch(/must approve it first/);
  }
  expect((await refusalOf(apiAs(evaluator).servers.approve({ id }))).code).toBe("forbidden");
  expect(requests.all).toBe(0);

  expect(await api.servers.approve({ id })).toMatchObject({ approved: true, request: null, clearance: null });
  expect(await api.servers.offered({ id })).toEqual([model]);
  expect(await auditOf({ id })).toMatchObject([
    { action: "server.propose", actor: evaluator.email },
    { action: "server.approve", actor: admin.email },
  ]);
});

test("a declined proposal is gone, and a declined request leaves its server", async () => {
  const evaluator = apiAs(await addUser("evaluator"));
  const proposal = await evaluator.servers.propose({ url: (await serve()).url });
  await operator.servers.decline({ id: proposal.id });
  expect(await listed(proposal.url)).toBeUndefined();

  const { id, url } = await register();
  await evaluator.servers.askClearance({ id });
  await operator.servers.decline({ id });
  expect((await refusalOf(operator.servers.decline({ id }))).code).toBe("conflict");
  expect(await listed(url)).toMatchObject({ request: null, clearance: null });
});

test("close-hold questions need every replica cleared, and stop when that is withdrawn", async () => {
  const [evaluator, admin] = [apiAs(await addUser("evaluator")), apiAs(await addUser("admin"))];
  const first = await register();
  const second = await register({ models: [first.model] });
  const model = await readModel(
    (await operator.models.add({ replicas: [first.replica, second.replica] })).id,
  );
  const uncleared = async (also) =>
    (await refusalOf(requireClearance([model, model], also))).details.uncleared;
  expect(await uncleared([])).toHaveLength(2);
  expect(await uncleared([first.url])).toEqual([{ serverId: second.id, url: second.url }]);

  expect((await evaluator.servers.askClearance({ id: second.id })).request.kind).toBe("clearance");
  expect((await refusalOf(evaluator.servers.clear({ id: second.id }))).code).toBe("forbidden");
  expect((await admin.servers.clear({ id: second.id })).request).toBeNull();
  expect((await auditOf(second)).at(-1)).toMatchObject({
    action: "server.clear",
    details: { keepsNoLogs: true },
  });
  await requireClearance([model], [first.url]);

  await admin.servers.withdrawClearance({ id: second.id });
  const { replicas } = await openReplicas(model, { alsoCleared: [first.url] });
  expect(replicas.filter(({ endpoint }) => endpoint.cleared).map(({ endpoint }) => endpoint.url)).toEqual([
    first.url,
  ]);
  expect((await actionsOn(second)).slice(1)).toEqual([
    "server.ask-clearance",
    "server.clear",
    "server.withdraw-clearance",
  ]);
});

test("a server is removed only when no model in use depends on it, and results stay", async () => {
  const server = await register();
  const model = await operator.models.add({ replicas: [server.replica] });
  const evaluation = await giveResults(model);
  expect((await refusalOf(operator.servers.remove({ id: server.id }))).message).toContain(model.name);
  await operator.models.remove(model);
  await operator.servers.remove({ id: server.id });
  expect(await listed(server.url)).toBeUndefined();
  expect((await operator.evaluations.get({ id: evaluation.id })).runs).toEqual(evaluation.runs);
});
