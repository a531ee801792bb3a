import { expect, test } from "vitest";
import { newTask } from "@/e2e/support/boards";
import { chatWith, saying } from "@/e2e/support/chatting";
import { apiAs, evaluate } from "@/e2e/support/evaluating";
import { addUser, withInstallation } from "@/e2e/support/installation";
import { actionsOn, auditOf } from "@/e2e/support/registry";

withInstallation();

const read = async (file) => new Response(await file).text();

function vote({ api, id }, view, best, outcome = best ? "best" : "tie") {
  const replyId = view.rows.at(-1).find(({ text }) => text === best)?.id;
  return api.votes.cast({ id, turnId: view.turns.at(-1).id, outcome, replyId });
}

test("pairs come from votes on one and the same prompt and from corrections, for their trainer alone", async () => {
  const chat = await chatWith([await saying("Good."), await saying("Bad.")], {
    settings: { system: "Be right." },
  });
  const trainer = apiAs(await addUser("trainer"));
  await expect(trainer.votes.buildPreferences({ name: "pairs" })).rejects.toMatchObject({ code: "conflict" });
  await vote(chat, await chat.say("One"), "Good.");
  const second = await chat.say("Two");
  await vote(chat, second, "Good.");
  await expect(vote(chat, second, "Bad.")).rejects.toMatchObject({ code: "conflict" });
  for (const correction of ["Draft.", "Better."]) {
    await chat.api.votes.correct({ id: chat.id, replyId: second.rows[1][1].id, correction });
  }

  await expect(trainer.votes.buildPreferences({ name: "catb" })).rejects.toMatchObject({ code: "conflict" });
  const made = await trainer.votes.buildPreferences({ name: "pairs" });
  const opening = [
    { role: "system", content: "Be right." },
    { role: "user", content: "One" },
  ];
  const longer = [...opening, { role: "assistant", content: "Bad." }, { role: "user", content: "Two" }];
  expect(
    (await read(trainer.votes.exportPreferences(made)))
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line)),
  ).toEqual([
    { prompt: opening, chosen: "Good.", rejected: "Bad." },
    { prompt: longer, chosen: "Better.", rejected: "Bad." },
  ]);
  expect((await trainer.votes.buildPreferences({ name: "pairs" })).version).toBe(2);
  const other = apiAs(await addUser("trainer"));
  await expect(other.votes.buildPreferences({ name: "pairs" })).rejects.toMatchObject({ code: "conflict" });
  await expect(other.votes.exportPreferences(made)).rejects.toMatchObject({ code: "not_found" });
  await chat.api.chat.remove({ id: chat.id });
  expect((await trainer.votes.listPreferences()).pairs).toBe(0);
});

test("before the vote, no route tells which model is which", async () => {
  const served = [
    await saying("Plain."),
    await saying("Deep.", { thinking: "field" }),
    await saying("Never."),
  ];
  const chat = await chatWith(served, { blind: true });
  const { api, id } = chat;
  const seen = await chat.watch();
  served[2].server.fail({ with: 401 });
  const view = await chat.say("Hello");
  await api.chat.update({ id, shared: true });
  const everything = JSON.stringify([
    view,
    seen.events,
    await api.chat.list(),
    await apiAs(await addUser("evaluator")).chat.get({ id }),
    await read(api.chat.export({ id, format: "md" })),
    await read(api.chat.export({ id, format: "json" })),
    await auditOf({ id }),
  ]);
  expect(everything).toContain("Deep.");
  for (const tell of [
    ...served.flatMap(({ model }) => [model.id, model.name]),
    "127.0.0.1",
    "tempting",
    "its key",
  ]) {
    expect(everything).not.toContain(tell);
  }
  expect(everything).not.toMatch(/(firstTokenMs|tokensPerSecond)\W+\d/);
  expect((await api.chat.list({ text: served[0].model.name })).conversations).toEqual([]);
  await expect(api.chat.addModels({ id, modelIds: [served[0].model.id] })).rejects.toMatchObject({
    code: "conflict",
  });

  await vote(chat, view, "Deep.");
  const { columns, rows } = await chat.settled();
  expect(rows[0][columns.findIndex(({ name }) => name === served[1].model.name)].text).toBe("Deep.");
  expect(await actionsOn({ id })).toContain("chat.vote");
});

test("blind votes are shuffled, counted and rated, under a board's audience", async () => {
  const served = [await saying("Good."), await saying("Bad."), await saying("Off the board.")];
  const firsts = new Set();
  for (let round = 0; round < 20; round++) {
    const chat = await chatWith(served, { blind: true });
    const view = await chat.say("Hello");
    firsts.add(view.rows[0][0].text);
    const best = { 0: "Bad.", 1: undefined, 2: undefined, 3: "Off the board." };
    await vote(chat, view, round in best ? best[round] : "Good.", round === 2 ? "all_bad" : undefined);
    if (round === 0) await chat.api.chat.remove({ id: chat.id });
    if (round === 1) await vote(chat, await chat.say("With names showing"), "Bad.");
  }
  expect(firsts.size).toBeGreaterThan(1);

  const [evaluator, leader] = [apiAs(await addUser("evaluator")), await addUser("leader")];
  const task = newTask();
  await evaluate({ ...served[0].request, tasks: [{ file: task.file }] });
  const modelIds = served.slice(0, 2).map(({ model }) => model.id);
  const { id: board } = await evaluator.boards.create({
    name: "Two",
    tasks: [task.name],
    modelIds,
    userIds: [leader.id],
  });
  const { models } = await apiAs(leader).votes.ratings({ board });
  expect(models).toMatchObject([
    { id: modelIds[0], wins: 16, losses: 1, ties: 1, allBad: 1 },
    { id: modelIds[1], wins: 1, losses: 16, ties: 1, allBad: 1 },
  ]);
  expect(models[0].rating.low).toBeGreaterThan(1000);
  expect((await apiAs(leader).votes.ratings({ board, named: true })).models[1].wins).toBe(2);
  await expect(apiAs(leader).votes.ratings({})).rejects.toMatchObject({ code: "forbidden" });
  await expect(apiAs(await addUser("leader")).votes.ratings({ board })).rejects.toMatchObject({
    code: "not_found",
  });
  expect((await evaluator.votes.ratings({})).models.map(({ id }) => id)).toContain(served[2].model.id);
}, 30_000);
