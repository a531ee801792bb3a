import { eq } from "drizzle-orm";
import { expect, test } from "vitest";
import { db } from "@/db/client";
import { users } from "@/db/schema/accounts";
import { auditLog } from "@/db/schema/audit-log";
import { datasetGrants } from "@/db/schema/datasets";
import { newModel, newTask, setDataset } from "@/e2e/support/boards";
import { apiAs } from "@/e2e/support/evaluating";
import { addUser, withInstallation } from "@/e2e/support/installation";
import { OPERATOR } from "@/lib/core/access/actor";

withInstallation();

/** One model with a score on a public task and on a close-hold one, which `owner` owns. */
async function results() {
  const [open, held, model, owner] = [newTask(), newTask(), await newModel(1), await addUser("evaluator")];
  const evaluations = [await model.run(open), await model.run(held)];
  await setDataset(open, { closeHold: false });
  const datasetId = await setDataset(held, { closeHold: true, ownerId: owner.id });
  const grant = (user, right = "scores") =>
    db().insert(datasetGrants).values({ datasetId, userId: user.id, right });
  const settings = {
    name: `Source selection ${open.name}`,
    tasks: [open.name, held.name],
    modelIds: [model.id],
  };
  return { open, held, model, owner, evaluations, grant, settings };
}

const refusalOf = (call) =>
  call.then(
    () => "allowed",
    ({ code, message }) => ({ code, message }),
  );
const tasksSeen = async (user, input) =>
  (await apiAs(user).boards.get(input)).tasks.map(({ name }) => name).sort();

test("to someone outside its audience, a board is like one that does not exist", async () => {
  const { owner, open, settings } = await results();
  const member = await addUser("leader");
  const { id } = await apiAs(owner).boards.create({ ...settings, userIds: [member.id] });
  expect(await apiAs(member).boards.list()).toMatchObject([{ id, settings: null }]);

  const own = { ...settings, tasks: [open.name] };
  for (const roles of [["leader"], ["trainer"], ["evaluator"], ["admin"], ["admin", "evaluator", "leader"]]) {
    const { boards } = apiAs(await addUser(...roles));
    const attempts = (id) =>
      Promise.all(
        [
          boards.get({ id }),
          boards.get({ id, as: "leader" }),
          boards.update({ id, ...own }),
          boards.remove({ id }),
        ].map(refusalOf),
      );
    const refusals = await attempts(id);
    expect(refusals).not.toContain("allowed");
    expect(refusals).toEqual(await attempts(crypto.randomUUID()));
    if (roles.join() !== "admin") expect(await boards.list()).toEqual([]);
    if (roles.includes("evaluator")) expect((await boards.create(own)).name).toBe(settings.name);
  }
});

test("every change is logged, without the board's name or contents", async () => {
  const { owner, open, settings } = await results();
  const { boards } = apiAs(owner);
  const { id } = await boards.create(settings);
  await boards.update({ id, ...settings, roles: ["trainer"] });
  await boards.remove({ id });
  const records = await db().select().from(auditLog).where(eq(auditLog.objectId, id)).orderBy(auditLog.id);
  expect(records).toMatchObject([
    { action: "board.create" },
    { action: "board.update", details: { roles: ["trainer"] } },
    { action: "board.delete" },
  ]);
  expect(JSON.stringify(records)).not.toContain(open.name);
  expect(await boards.list()).toEqual([]);
});

test("an audience of roles can read a board but not change it, and loses it at once", async () => {
  const { owner, settings } = await results();
  const [evaluator, leader] = [
    apiAs(await addUser("evaluator")).boards,
    apiAs(await addUser("leader")).boards,
  ];
  const { id } = await apiAs(owner).boards.create({ ...settings, roles: ["evaluator"] });
  expect((await evaluator.get({ id })).board.settings).toBeNull();
  for (const call of [
    () => evaluator.update({ id, ...settings }),
    () => evaluator.remove({ id }),
    () => evaluator.get({ id, as: "leader" }),
  ]) {
    await expect(call()).rejects.toMatchObject({ code: "forbidden" });
  }
  await expect(leader.get({ id })).rejects.toMatchObject({ code: "not_found" });
  await apiAs(owner).boards.update({ id, ...settings });
  await expect(evaluator.get({ id })).rejects.toMatchObject({ code: "not_found" });
});

test("a leader gets the board's scores and nothing that leads to a question, as its preview shows", async () => {
  const { owner, open, held, model, evaluations, settings } = await results();
  const offBoard = await newModel(9);
  await offBoard.run(open);
  const leader = await addUser("leader");
  const { id } = await apiAs(owner).boards.create({ ...settings, userIds: [leader.id] });

  const seen = await apiAs(leader).boards.get({ id });
  const scored = { value: 0.1, runId: null, verdicts: [{ kind: "baseline" }] };
  expect(seen.rows).toMatchObject([{ model: { id: model.id }, cells: [scored, scored] }]);
  for (const secret of [
    "plus 10",
    "doc_to_text",
    "{{",
    held.folder,
    offBoard.name,
    "% right",
    ...evaluations.map(({ id }) => id),
  ]) {
    expect(JSON.stringify(seen)).not.toContain(secret);
  }
  expect(await apiAs(owner).boards.get({ id, as: "leader" })).toEqual(seen);

  const own = (await apiAs(owner).boards.get({ id })).rows[0].cells.find(({ task }) => task === held.name);
  expect(own).toMatchObject({ runId: evaluations[1].runs[0].id, verdicts: evaluations[1].runs[0].verdicts });
});

test("a maker cannot add a close-hold task without its scores, nor pass on scores that were only lent", async () => {
  const { open, held, grant, settings } = await results();
  const [maker, leader] = [await addUser("evaluator"), await addUser("leader")];
  const { boards } = apiAs(maker);
  await expect(boards.create(settings)).rejects.toMatchObject({ code: "invalid", data: { field: "tasks" } });
  const { id } = await boards.create({ ...settings, tasks: [open.name] });
  await expect(boards.update({ id, ...settings })).rejects.toMatchObject({ code: "invalid" });
  expect(JSON.stringify([await boards.allResults(), await boards.choices()])).not.toContain(held.name);

  await grant(maker);
  await boards.update({ id, ...settings, userIds: [leader.id] });
  expect((await boards.choices()).tasks).toContainEqual({
    name: held.name,
    closeHold: true,
    generated: false,
    shareable: false,
  });
  expect((await boards.get({ id })).rows[0].cells).toContainEqual(
    expect.objectContaining({ task: held.name, state: "scored", runId: null }),
  );
  expect(await tasksSeen(maker, { id, as: "leader" })).toEqual([open.name]);
  expect(JSON.stringify(await apiAs(leader).boards.get({ id }))).not.toContain(held.name);

  await grant(leader);
  expect(await tasksSeen(leader, { id })).toEqual([open.name, held.name].sort());
});

test.each([{ disabledAt: new Date() }, { roles: ["leader"] }])(
  "a board stops sharing close-hold scores when its maker becomes %o",
  async (change) => {
    const { owner, open, settings } = await results();
    const leader = await addUser("leader");
    const { id } = await apiAs(owner).boards.create({ ...settings, userIds: [leader.id] });
    await db().update(users).set(change).where(eq(users.id, owner.id));
    expect(await tasksSeen(leader, { id })).toEqual([open.name]);
  },
);

test("the operator hands over a disabled maker's boards, which share nothing until their new maker does", async () => {
  const { owner, grant, settings } = await results();
  const [maker, leader] = [await addUser("evaluator"), await addUser("leader")];
  await grant(maker);
  const { id } = await apiAs(maker).boards.create({ ...settings, roles: ["leader"], userIds: [leader.id] });
  const other = await apiAs(owner).boards.create({ ...settings, name: "Other", userIds: [leader.id] });
  await db().update(users).set({ disabledAt: new Date() }).where(eq(users.id, maker.id));
  const give = (from, to) => apiAs(OPERATOR).boards.handOver({ from, to });

  for (const to of [leader.email, maker.email, "nobody@example.test"])
    await expect(give(owner.email, to)).rejects.toMatchObject({ code: "invalid" });
  expect(await give(maker.email.toUpperCase(), owner.email)).toEqual([{ id, name: settings.name }]);
  expect(await apiAs(leader).boards.list()).toMatchObject([{ id: other.id }]);
  const records = await db().select().from(auditLog).where(eq(auditLog.action, "board.hand-over"));
  expect(records).toMatchObject([{ objectId: id, details: { from: maker.email, to: owner.email } }]);
  expect(JSON.stringify(records)).not.toContain(settings.name);

  await apiAs(owner).boards.update({ id, ...settings, userIds: [leader.id] });
  expect(await tasksSeen(leader, { id })).toEqual(settings.tasks.toSorted());
  expect(await apiAs(owner).boards.remove({ id })).toEqual({ id });
});

test("a trainer gets no link to the audit of someone else's run", async () => {
  const { owner, settings } = await results();
  const trainer = await addUser("trainer");
  const { id } = await apiAs(owner).boards.create({ ...settings, userIds: [trainer.id] });
  const { rows } = await apiAs(trainer).boards.get({ id });
  expect(rows[0].cells.map(({ runId }) => runId)).toEqual([null, null]);
});

test("bad settings are refused beside their field", async () => {
  const { owner, settings } = await results();
  const tester = await addUser("tester");
  const bad = {
    name: " ",
    description: "a\0b",
    tasks: [],
    modelIds: [crypto.randomUUID()],
    userIds: [tester.id],
  };
  for (const [field, value] of Object.entries(bad)) {
    await expect(apiAs(owner).boards.create({ ...settings, [field]: value })).rejects.toMatchObject({
      code: "invalid",
      data: { field },
    });
  }
});
