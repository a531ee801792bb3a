import { expect, test } from "vitest";
import { apiAs, operator } from "@/e2e/support/evaluating";
import { addUser, withInstallation } from "@/e2e/support/installation";
import { actionsOn, giveResults, refusalOf, register } from "@/e2e/support/registry";
import { OPERATOR } from "@/lib/core/access/actor";
import { findModels } from "./index";

withInstallation();

const addModel = async (details = {}) =>
  operator.models.add({ replicas: [(await register()).replica], ...details });

test("adds a model with what all of its replicas can do", async () => {
  const first = await register({ contextLength: 8192 });
  const second = await register({ contextLength: 2048, models: ["another-name"] });
  const model = await operator.models.add({ name: "Both", replicas: [first.replica, second.replica] });
  expect(model).toMatchObject({
    kind: "base",
    status: "ready",
    cleared: false,
    profile: { contextLength: 2048 },
  });
  expect(model.urls).toEqual([first.url, second.url].sort());
  expect(await actionsOn(model)).toEqual(["model.add"]);
});

test("takes a typed name where a server lists none, and refuses a name that a server lacks", async () => {
  const silent = await register({ dialect: "generic", without: ["/v1/models"] });
  expect(await operator.servers.offered({ id: silent.id })).toEqual([]);
  expect((await operator.models.add({ replicas: [silent.replica] })).name).toBe(silent.model);
  const { replica, model } = await register();
  const refusal = await refusalOf(
    operator.models.add({ replicas: [{ ...replica, servedName: "misspelt" }] }),
  );
  expect(refusal).toMatchObject({ message: expect.stringContaining(model), data: { field: "servedName" } });
});

test.each([
  [{ answer: () => "B" }, /different probabilities/],
  [{ dialect: "sglang" }, /vLLM.*SGLang/],
  [{ thinking: "field" }, /reason/],
  [{ logprobs: false, models: ["other-weights"] }, /report different weights/],
])("refuses a replica that evidently differs: %o", async (options, reason) => {
  const first = await register({ answer: () => "A" });
  const other = await register({ answer: () => "A", models: [first.model], ...options });
  const together = await refusalOf(operator.models.add({ replicas: [first.replica, other.replica] }));
  expect(together.message).toMatch(reason);
  const { id } = await operator.models.add({ replicas: [first.replica] });
  expect((await refusalOf(operator.models.addReplica({ id, ...other.replica }))).message).toMatch(reason);
  expect((await operator.models.get({ id })).urls).toEqual([first.url]);
});

test("moves a model by adding a replica and dropping the old one, but keeps one", async () => {
  const old = await register();
  const { id } = await operator.models.add({ replicas: [old.replica] });
  await old.down();
  expect((await refusalOf(operator.models.removeReplica({ id, serverId: old.id }))).code).toBe("conflict");
  const fresh = await register({ models: [old.model] });
  await operator.models.addReplica({ id, ...fresh.replica });
  expect((await operator.models.removeReplica({ id, serverId: old.id })).urls).toEqual([fresh.url]);
  expect(await actionsOn({ id })).toEqual(["model.add", "model.add-replica", "model.remove-replica"]);
});

test("refuses a taken name, a cycle of parents and an owner who is no trainer", async () => {
  const base = await addModel({ name: "Base" });
  const child = await addModel({ parentId: base.id });
  const grandchild = await addModel({ parentId: child.id });
  expect(child).toMatchObject({ kind: "fine-tuned", parent: { name: "Base" } });
  const fieldOf = async (change) =>
    (await refusalOf(operator.models.update({ id: base.id, ...change }))).data.field;
  expect(await fieldOf({ name: child.name.toUpperCase() })).toBe("name");
  expect(await fieldOf({ name: "two\nlines" })).toBe("name");
  expect(await fieldOf({ parentId: base.id })).toBe("parentId");
  expect(await fieldOf({ parentId: grandchild.id.toUpperCase() })).toBe("parentId");
  expect(await fieldOf({ ownerId: (await addUser("tester")).id })).toBe("ownerId");
  expect((await operator.models.update({ id: base.id, name: "BASE" })).name).toBe("BASE");
  expect(await operator.models.update({ id: child.id, parentId: null })).toMatchObject({
    parent: null,
    name: child.name,
  });
  expect(await actionsOn(base)).toEqual(["model.add", "model.update"]);
});

test("removes a model without results, and archives one with them", async () => {
  const [unused, used] = [await addModel(), await addModel()];
  const evaluation = await giveResults(used);
  expect(await operator.models.remove(unused)).toEqual({ archived: false });
  expect(await operator.models.remove(used)).toEqual({ archived: true });
  expect((await refusalOf(operator.models.get(unused))).code).toBe("not_found");
  expect((await operator.models.list()).map(({ id }) => id)).not.toContain(used.id);
  expect(await operator.models.listArchived()).toMatchObject([{ id: used.id, evaluable: false }]);
  expect((await operator.evaluations.get({ id: evaluation.id })).runs).toEqual(evaluation.runs);
  await expect(findModels(OPERATOR, [used.name])).rejects.toThrow(/is archived/);
  expect((await refusalOf(addModel({ name: used.name }))).code).toBe("conflict");
  expect((await operator.models.restore(used)).status).toBe("ready");
  expect(await actionsOn(used)).toEqual(["model.add", "model.archive", "model.restore"]);
});

test("a trainer finds only their own models, and an evaluator any, in the order asked for", async () => {
  const [trainer, evaluator] = [await addUser("trainer"), await addUser("evaluator")];
  const own = await addModel({ name: "Tuned", ownerId: trainer.id });
  const other = await addModel({ name: "Tuned by another" });
  expect(await findModels(evaluator, [other.id, " tuned"])).toMatchObject([{ id: other.id }, { id: own.id }]);
  expect(await findModels(trainer, ["Tuned"])).toMatchObject([{ id: own.id }]);
  const miss = await refusalOf(findModels(trainer, [other.id]));
  expect(miss).toMatchObject({
    code: "not_found",
    message: expect.stringMatching(/You can choose "Tuned"\.$/),
  });
  const evaluable = (await apiAs(trainer).models.list()).filter((model) => model.evaluable);
  expect(evaluable).toMatchObject([{ id: own.id }]);
  expect((await operator.models.listOwners()).map(({ id }) => id)).toEqual([trainer.id]);
});

test.each(["tester", "trainer"])(
  "a %s sees models but not where they are, and changes nothing",
  async (role) => {
    const server = await register({ dialect: "llama.cpp" });
    const model = await operator.models.add({ name: `For a ${role}`, replicas: [server.replica] });
    server.fail({ with: 400 });
    await operator.models.probe(model);
    const api = apiAs(await addUser(role));
    const seen = JSON.stringify([await api.models.list(), await api.models.get(model)]);
    expect(seen).toContain(model.name);
    expect(seen).not.toMatch(/127\.0\.0\.1|\/weights\//);
    for (const call of [api.servers.list, api.models.probe, api.models.update, api.models.remove]) {
      expect((await refusalOf(call({ id: model.id }))).code).toBe("forbidden");
    }
  },
);
