import { expect, test, vi } from "vitest";
import { db } from "@/db/client";
import { datasetGrants } from "@/db/schema/datasets";
import { newTask, setDataset } from "@/e2e/support/boards";
import { chatWith, saying } from "@/e2e/support/chatting";
import { apiAs, evaluate, operator } from "@/e2e/support/evaluating";
import { addUser, withInstallation } from "@/e2e/support/installation";
import { refusalOf } from "@/e2e/support/registry";
import { operations } from "./index";

withInstallation();

const READS = ["get", "watch", "export"];
const OF_NO_CONVERSATION = ["models", "list", "start", "openQuestion"];

/** What each operation on a conversation answers this actor. */
async function outcomes(actor, view, modelId) {
  const api = apiAs(actor);
  const parts = { turnId: view.turns[0].id, replyId: view.replies[0].id, columnId: view.columns[0].id };
  const input = {
    id: view.id,
    ...parts,
    text: "x",
    note: "x",
    correction: "x",
    outcome: "best",
    modelIds: [modelId],
  };
  const calls = Object.keys(operations)
    .filter((name) => !OF_NO_CONVERSATION.includes(name))
    .map((name) => [name, api.chat[name]]);
  const results = {};
  for (const [name, call] of [...calls, ["cast", api.votes.cast], ["correct", api.votes.correct]]) {
    results[name] = await call(input).then(
      () => "allowed",
      (error) => error.code,
    );
  }
  return results;
}

test("nobody reaches another's conversation, and sharing allows only reading", async () => {
  const served = await saying("Private words.");
  const { api, id, say } = await chatWith([served]);
  const view = await say("Hello");
  const stranger = await addUser("tester", "evaluator", "trainer", "admin");
  expect(new Set(Object.values(await outcomes(stranger, view, served.model.id)))).toEqual(
    new Set(["not_found"]),
  );
  const theirs = await chatWith([served], { actor: stranger });
  const borrowed = { id: theirs.id, replyId: view.replies[0].id, note: "x" };
  await expect(theirs.api.chat.note(borrowed)).rejects.toMatchObject({ code: "not_found" });

  await api.chat.note({ id, replyId: view.replies[0].id, note: "Too curt" });
  await api.chat.update({ id, shared: true });
  for (const [name, outcome] of Object.entries(await outcomes(stranger, view, served.model.id))) {
    expect(outcome, name).toBe(READS.includes(name) ? "allowed" : "forbidden");
  }
  expect((await theirs.api.chat.list({ text: "Hello" })).conversations).toEqual([]);
  const seen = await (await chatWith([], { actor: stranger, id })).watch();
  expect(seen.view).toMatchObject({ own: false, replies: [{ note: "Too curt" }] });
  await api.chat.update({ id, shared: false });
  await vi.waitFor(() => expect(seen.error).toMatchObject({ code: "not_found" }));
  await api.chat.remove({ id });
  await expect(api.chat.get({ id })).rejects.toMatchObject({ code: "not_found" });
});

test("a trainer chats only with their own models, and only while they are theirs", async () => {
  const [own, other] = [await saying("Mine."), await saying("Not mine.")];
  const actor = await addUser("trainer");
  await operator.models.update({ id: own.model.id, ownerId: actor.id });
  await expect(chatWith([other], { actor })).rejects.toMatchObject({ code: "not_found" });
  const { api, id, say } = await chatWith([own], { actor });
  expect((await api.chat.models()).map((model) => model.id)).toEqual([own.model.id]);
  await expect(api.chat.addModels({ id, modelIds: [other.model.id] })).rejects.toMatchObject({
    code: "not_found",
  });
  await operator.models.update({ id: own.model.id, ownerId: null });
  expect((await say("Hello")).replies[0]).toMatchObject({ status: "failed", text: "" });
});

test("a conversation about a close-hold question keeps the question's rules", async () => {
  const [served, uncleared] = [await saying("It is B."), await saying("Leaked.")];
  const [owner, colleague, tester] = [
    await addUser("evaluator"),
    await addUser("evaluator"),
    await addUser("tester"),
  ];
  const task = newTask();
  const { runs } = await evaluate({ ...served.request, tasks: [{ file: task.file }] });
  const datasetId = await setDataset(task, { closeHold: true, ownerId: owner.id });
  const question = { id: runs[0].id, key: "3.0" };
  await refusalOf(apiAs(colleague).chat.openQuestion(question));
  const { id } = await apiAs(owner).chat.openQuestion(question);
  const { api, send, say, settled } = await chatWith([], { actor: owner, id });
  const { draft, title, closeHold } = await settled();
  expect([closeHold, title]).toEqual([true, `Question 4 of ${task.name}`]);
  expect(draft).toMatch(/What is \d+ plus 10\?\nA\. /);

  await expect(send(draft)).rejects.toMatchObject({ code: "forbidden" });
  await operator.servers.clear({ id: served.model.replicas[0].serverId, keepsNoLogs: true });
  const view = await say(draft);
  expect(view.replies[0].text).toBe("It is B.");
  await expect(api.chat.addModels({ id, modelIds: [uncleared.model.id] })).rejects.toMatchObject({
    code: "forbidden",
  });
  expect(uncleared.server.requests.prompts.join()).not.toContain("plus 10");
  const { events } = await api.datasets.exposure({ id: datasetId });
  expect(events.filter(({ details }) => details.through === "chat").map(({ action }) => action)).toEqual(
    expect.arrayContaining(["dataset.send", "dataset.view"]),
  );

  const correction = { id, replyId: view.replies[0].id, correction: "It is C." };
  expect((await refusalOf(api.votes.correct(correction))).message).toContain("never becomes training data");
  await api.chat.update({ id, shared: true });
  for (const outsider of [colleague, tester]) {
    await expect(apiAs(outsider).chat.get({ id })).rejects.toMatchObject({ code: "not_found" });
  }
  await db().insert(datasetGrants).values({ datasetId, userId: colleague.id, right: "questions" });
  expect(await apiAs(colleague).chat.get({ id })).toMatchObject({ draft, mayExport: false });
  await expect(apiAs(colleague).chat.export({ id })).rejects.toMatchObject({ code: "forbidden" });
  await setDataset(task, { closeHold: false });
  expect(await apiAs(colleague).chat.get({ id })).toMatchObject({ draft, mayExport: true });
  await expect(apiAs(tester).chat.get({ id })).rejects.toMatchObject({ code: "not_found" });
});
