import { eq } from "drizzle-orm";
import { expect, test } from "vitest";
import { db } from "@/db/client";
import { models } from "@/db/schema/models";
import { operator } from "@/e2e/support/evaluating";
import { withInstallation } from "@/e2e/support/installation";
import { giveResults, refusalOf, register } from "@/e2e/support/registry";
import { readIdentity } from "@/lib/adapters/inference";
import { ModelFailure } from "@/lib/core/inference/failure";
import { openReplicas, readModel, refreshProfile } from "./index";

withInstallation();

async function refreshLater({ id }) {
  await db()
    .update(models)
    .set({ probedAt: new Date(Date.now() - 60_000) })
    .where(eq(models.id, id));
  return refreshProfile(await readModel(id), {});
}

const open = async ({ id }) => (await openReplicas(await readModel(id), {})).replicas;

/** Two llama.cpp servers that keep the same weights at different paths. */
async function replicated() {
  const first = await register({ dialect: "llama.cpp", contextLength: 1024 });
  const second = await register({ dialect: "llama.cpp", models: [first.model] });
  second.changeIdentity();
  return { first, second, model: await operator.models.add({ replicas: [first.replica, second.replica] }) };
}

test("skips a probe that has just been made", async () => {
  const { first, model } = await replicated();
  const asked = first.requests.all;
  expect(await refreshProfile(await readModel(model.id), {})).toEqual(model.profile);
  expect(first.requests.all).toBe(asked);
  await refreshLater(model);
  expect(first.requests.all).toBeGreaterThan(asked);
});

test("gives each replica the identity that it reports itself", async () => {
  const replicas = await open((await replicated()).model);
  const reported = await Promise.all(
    replicas.map((one) => readIdentity(one.endpoint, one.servedName, "llama.cpp")),
  );
  expect(replicas.map(({ identity }) => identity)).toEqual(reported);
  expect(new Set(reported).size).toBe(2);
});

test("keeps the profile while one replica fails, and fails when all do", async () => {
  const { first, second, model } = await replicated();
  first.fail({ with: 401 });
  expect(await refreshLater(model)).toEqual(model.profile);
  expect((await operator.models.get(model)).status).toBe("degraded");
  second.fail({ with: 401 });
  await expect(refreshLater(model)).rejects.toBeInstanceOf(ModelFailure);
  await expect(refreshProfile(await readModel(model.id), {})).rejects.toBeInstanceOf(ModelFailure);
  expect((await operator.models.get(model)).status).toBe("unreachable");
  first.heal();
  second.heal();
  expect((await operator.models.probe(model)).status).toBe("ready");
});

test("sends no questions to a replica that now serves other weights", async () => {
  const { first, second, model } = await replicated();
  second.changeIdentity();
  await refreshLater(model);
  expect((await open(model)).map(({ endpoint }) => endpoint.url)).toEqual([first.url]);
});

test("a model without results follows its server's weights, and one with results does not", async () => {
  const server = await register({ dialect: "ollama" });
  const model = await operator.models.adopt({ url: server.url, model: server.model });
  server.changeIdentity();
  const { identity } = await refreshLater(model);
  expect(identity).not.toBe(model.profile.identity);
  await giveResults(model);
  server.changeIdentity();
  expect((await refusalOf(refreshLater(model))).message).toMatch(/Other weights are now served/);
  expect((await refusalOf(open(model))).code).toBe("conflict");
  expect(await operator.models.get(model)).toMatchObject({ status: "displaced", profile: { identity } });
});

test("notices weights saved over the old ones, and the old ones' return", async () => {
  let letter = "A";
  const model = await operator.models.add({ replicas: [(await register({ answer: () => letter })).replica] });
  await giveResults(model);
  letter = "B";
  expect((await refusalOf(refreshLater(model))).code).toBe("conflict");
  letter = "A";
  expect(await refreshLater(model)).toEqual(model.profile);
});

test("does not take noise, or a server that never repeats itself, for other weights", async () => {
  let noise = 0;
  let calls = 0;
  const noisy = () => [..."ABCDE"].map((token, rank) => ({ token, logprob: -0.5 - rank - noise }));
  for (const behaviour of [{ topTokens: noisy }, { answer: () => "ABC"[calls++ % 3] }]) {
    const model = await operator.models.add({ replicas: [(await register(behaviour)).replica] });
    await giveResults(model);
    noise += 0.05;
    // Whether such a server answers a list as it answers one prompt is down to chance.
    expect(await refreshLater(model)).toEqual({ ...model.profile, promptLists: expect.any(Boolean) });
  }
});
