import { eq } from "drizzle-orm";
import { expect, test, vi } from "vitest";
import { db } from "@/db/client";
import { chatReplies } from "@/db/schema/chat";
import { chatWith, saying, words } from "@/e2e/support/chatting";
import { attend, operator } from "@/e2e/support/evaluating";
import { sums, writeExam } from "@/e2e/support/exam";
import { withInstallation } from "@/e2e/support/installation";
import { rooms } from "./room";

withInstallation();

const sentTo = ({ server }) => server.requests.bodies.at(-1).messages.map(({ content }) => content);

test("each model keeps its own history, and a slow one holds up no other", async () => {
  const served = [await saying("Quick."), await saying(words(15), { tokenMs: 15 })];
  const chat = await chatWith(served, { settings: { system: "Be brief.", temperature: 0.2, maxTokens: 99 } });
  const seen = await chat.watch();
  await chat.send("One");
  await chat.send("Two");
  const midway = await chat.when(({ rows }) => rows[1][0].status === "done");
  expect(midway.rows[1][1].status).toBe("waiting");
  const { rows, replies, title } = await chat.settled();
  expect(title).toBe("One");
  expect(sentTo(served[0])).toEqual(["Be brief.", "One", "Quick.", "Two"]);
  expect(sentTo(served[1])).toEqual(["Be brief.", "One", words(15), "Two"]);
  expect(served[0].server.requests.bodies.at(-1)).toMatchObject({ temperature: 0.2, max_tokens: 99 });
  expect(rows[0][1].tokensPerSecond).toBeLessThan(1000 / 14);
  expect(rows[0][1].tokensPerSecond).toBeGreaterThan(0);
  await vi.waitFor(() => expect(seen.view.replies).toEqual(expect.arrayContaining(replies)));
  expect(seen.view.title).toBe("One");
});

test("a failure shows no address, stays out of the history and can be retried", async () => {
  const model = await saying("Fine now, thank you.");
  const chat = await chatWith([model]);
  const seen = await chat.watch();
  model.server.fail({ with: "stream-error", times: 1 });
  model.server.fail({ with: 400, times: 1 });
  await chat.say("One");
  const failed = await chat.say("Two");
  expect(failed.replies.map(({ status }) => status)).toEqual(["failed", "failed"]);
  expect(JSON.stringify(failed)).not.toContain("127.0.0.1");
  await chat.api.chat.regenerate({ id: chat.id, replyId: failed.rows[1][0].id });
  expect((await chat.settled()).rows[1][0]).toMatchObject({ status: "done", problem: null });
  expect(sentTo(model)).toEqual(["Two"]);
  await vi.waitFor(() => expect(seen.view.replies.map(({ status }) => status)).toEqual(["failed", "done"]));
});

test("stop ends the upstream request and keeps the text, and so does a restart", async () => {
  const model = await saying(words(400), { tokenMs: 10 });
  const chat = await chatWith([model]);
  await chat.send("One");
  await chat.when(({ replies }) => replies[0].text);
  await chat.api.chat.stop({ id: chat.id });
  await vi.waitFor(() => expect(model.server.requests.abandoned).toBe(1));
  expect((await chat.settled()).replies[0]).toMatchObject({
    status: "stopped",
    text: expect.stringMatching(/^word/),
  });

  const { turnId } = await chat.send("Two");
  await vi.waitUntil(
    async () => (await db().select().from(chatReplies).where(eq(chatReplies.turnId, turnId)))[0].text,
    3000,
  );
  // A new process knows nothing of the rooms.
  rooms.delete(chat.id);
  expect((await chat.settled()).rows[1][0]).toMatchObject({
    status: "interrupted",
    text: expect.stringMatching(/^word 0/),
  });
});

test("an edit drops what followed, and a model added midway catches up", async () => {
  const [first, late] = [await saying("First."), await saying("Late.")];
  const { api, id, say, settled } = await chatWith([first]);
  await say("One");
  await say("Two");
  const { turns, columns } = await say("Three");
  await api.chat.edit({ id, turnId: turns[1].id, text: "Deux" });
  await api.chat.addModels({ id, modelIds: [late.model.id] });
  await settled();
  await api.chat.removeModel({ id, columnId: columns[0].id });
  const { rows } = await say("Four");
  expect(sentTo(late)).toEqual(["One", "Late.", "Deux", "Late.", "Four"]);
  expect(rows.map(([reply]) => reply?.text)).toEqual(["First.", "First.", undefined]);
});

test("a base model gets a transcript, reasoning is set aside, and odd characters are stored", async () => {
  const base = await saying(" Hello.\n\nUser: and I go on", { without: ["/v1/chat/completions"] });
  const chat = await chatWith([base, await saying("Four\0.", { thinking: "tags" })]);
  const [[plain, reasoned]] = (await chat.say("Hi\0")).rows;
  expect(base.server.requests.bodies.at(-1).prompt).toBe("User: Hi\uFFFD\n\nAssistant:");
  expect(plain.text).toBe("Hello.");
  expect(reasoned).toMatchObject({ text: "Four\uFFFD.", reasoning: "Let me see.\n\nA is tempting." });
  await vi.waitUntil(() => !rooms.has(chat.id), 3000);
  expect((await chat.settled()).rows).toEqual([[plain, reasoned]]);
});

test("a reply says when the context, the token limit or other weights are the trouble", async () => {
  const served = [await saying("Hi", { contextLength: 1000 }), await saying(words(50)), await saying("Hi")];
  const chat = await chatWith(served, { settings: { maxTokens: 20 } });
  served[2].server.changeIdentity();
  const [row] = (await chat.say(words(600))).rows;
  expect(row.map(({ problem }) => problem)).toEqual([
    expect.stringContaining("no longer fit this model's context"),
    expect.stringContaining("token limit"),
    expect.stringContaining("other weights"),
  ]);
  const states = await chat.api.chat.models();
  expect(served.map(({ model }) => states.find(({ id }) => id === model.id).state)).toEqual([
    "running",
    "running",
    "away",
  ]);
});

test("a prompt set is replayed without history, and found by search", async () => {
  const model = await saying("A 100% answer.");
  const { api, user } = await chatWith([model]);
  const set = await api.promptSets.create({ name: "Standard", prompts: ["One?", "Two?"] });
  const { id } = await api.promptSets.replay({ id: set.id, modelIds: [model.model.id] });
  expect((await (await chatWith([], { actor: user, id })).settled()).replies).toHaveLength(2);
  expect(sentTo(model)).toEqual(["Two?"]);
  const found = async (text) => (await api.chat.list({ text })).conversations;
  await vi.waitFor(
    async () => expect(await found("100% ANSWER")).toMatchObject([{ id, models: [model.model.name] }]),
    3000,
  );
  expect(await found("1%r")).toEqual([]);
  const other = await chatWith([model]);
  await expect(other.api.promptSets.remove({ id: set.id })).rejects.toMatchObject({ code: "forbidden" });
});

test("chat sends a server no more requests than it has slots", async () => {
  const model = await saying(words(5), { dialect: "llama.cpp", slots: 2, tokenMs: 5 });
  const chats = await Promise.all(Array.from({ length: 6 }, () => chatWith([model])));
  model.server.requests.peak = 0;
  const views = await Promise.all(chats.map((chat) => chat.say("Hi")));
  expect(views.map(({ replies }) => replies[0].text)).toEqual(Array(6).fill(words(5)));
  expect(model.server.requests.peak).toBe(2);
});

test("an evaluation that queues at a server gives way to chat", async () => {
  const served = await saying("Hello.", { slots: 1, latencyMs: 40 });
  const { requests } = served.server;
  const tasks = [{ file: writeExam({ rows: sums(2000, 40) }).file }];
  const { id } = await operator.evaluations.start({ ...served.request, tasks, concurrency: 40 });
  const leave = new AbortController();
  const running = attend(id, leave.signal).catch(() => {});
  await vi.waitUntil(() => requests.peak >= 40, 10_000);
  const chat = await chatWith([served]);
  expect((await chat.say("Hi")).replies[0].status).toBe("done");
  await vi.waitFor(async () => {
    requests.peak = 0;
    await chat.say("Again");
    expect(requests.peak).toBeLessThanOrEqual(20);
  }, 10_000);
  leave.abort();
  await running;
}, 30_000);

test("the list of conversations sorts and pages", async () => {
  const model = await saying("Hi");
  const { api } = await chatWith([model]);
  for (const letter of "bAcdefghijklmopqrstuvwxyZ") {
    const { id } = await api.chat.start({ modelIds: [model.model.id] });
    await api.chat.update({ id, title: letter });
  }
  const listed = async (query) => {
    const { conversations, more, total } = await api.chat.list(query);
    return [conversations.map(({ title }) => title[0]).join(""), more, total];
  };
  expect(await listed({})).toEqual(["ZyxwvutsrqpomlkjihgfedcAb", true, 26]);
  expect(await listed({ sort: "title" })).toEqual(["AbcdefghijklmNopqrstuvwxy", true, 26]);
  expect(await listed({ sort: "-title", page: 2 })).toEqual(["A", false, 26]);
  expect(await listed({ text: "z" })).toEqual(["Z", false, 1]);
});
