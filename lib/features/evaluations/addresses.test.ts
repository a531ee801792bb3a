import { expect, test, vi } from "vitest";
import { apiAs, attend, evaluate, operator, servedModel } from "@/e2e/support/evaluating";
import { writeExam } from "@/e2e/support/exam";
import { addUser, withInstallation } from "@/e2e/support/installation";
import { refusalOf } from "@/e2e/support/registry";

withInstallation();

async function trainersModel() {
  const user = await addUser("trainer");
  const served = await servedModel();
  await operator.models.update({ id: served.model.id, ownerId: user.id });
  const request = { models: [served.model.id], tasks: ["doctrine-sample"], limit: 4 };
  return { ...served, user, trainer: apiAs(user), request, port: String(served.server.port) };
}

const isQuestion = (prompt) => prompt.length > 500;

test("a trainer reads an answer's problem without the server's address, and the operator with it", async () => {
  const { server, trainer, request } = await trainersModel();
  server.fail({ with: 400, when: isQuestion, body: {} });
  const [{ id }] = (await evaluate(request, trainer)).runs;
  const problemFor = async (api) => (await api.answers.list({ id })).answers[0].problem;
  expect(await problemFor(trainer)).toBe("The server refused the request (HTTP 400).");
  expect(await problemFor(operator)).toBe(`${server.url} refused the request (HTTP 400).`);
});

test("a pause names the server to a trainer by no route", async () => {
  const { server, trainer, request, port } = await trainersModel();
  const { id } = await trainer.evaluations.start(request);
  await server.down();
  const stop = new AbortController();
  const attending = attend(id, stop.signal);
  await vi.waitFor(
    async () => expect((await operator.evaluations.get({ id })).progress.message).toContain(port),
    30_000,
  );
  const firstOf = async (events) => (await (await events).next()).value;
  for (const { progress } of [
    await trainer.evaluations.get({ id }),
    (await trainer.evaluations.list()).evaluations[0],
    await firstOf(trainer.evaluations.watch({ id })),
    await firstOf(trainer.jobs.watch({ id })),
  ]) {
    expect(progress.message).toContain("Could not reach the server: ");
  }
  stop.abort();
  await attending;
});

test("a trainer who is refused an uncleared server does not learn which it is", async () => {
  const { trainer, user, request, port } = await trainersModel();
  await operator.tasks.addFile({ file: writeExam({ name: "held" }).file });
  const { id } = (await operator.datasets.list()).find(({ closeHold }) => closeHold);
  await operator.datasets.setRight({ id, right: "scores", email: user.email, granted: true });
  const refusal = await refusalOf(trainer.evaluations.start({ ...request, tasks: ["held"] }));
  expect(refusal.message).toMatch(/only to cleared servers/);
  expect(JSON.stringify(refusal)).not.toContain(port);
});
