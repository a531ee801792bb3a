import path from "node:path";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { startHubServer } from "@/e2e/servers/hub-server";
import { apiAs, attend, operator } from "@/e2e/support/evaluating";
import { addUser, withInstallation } from "@/e2e/support/installation";
import { giveResults, refusalOf } from "@/e2e/support/registry";
import { tinyLlama, writeFiles } from "@/e2e/tiny-llama";
import { stopRunners } from "@/lib/adapters/runner";
import { modelServerUrls, openReplicas, readModel, refreshProfile, requireClearance } from "./index";

const { home } = withInstallation();
let hub;

beforeAll(async () => {
  hub = await startHubServer({
    repositories: {
      "models/acme/tiny": { files: tinyLlama() },
      "models/acme/later": { files: tinyLlama({ seed: 2 }) },
      "models/acme/gpt": { files: tinyLlama({ config: { architectures: ["GPT2LMHeadModel"] } }) },
    },
  });
  vi.stubEnv("HF_ENDPOINT", hub.url);
});

afterAll(() => Promise.all([stopRunners(), hub.close()]));

test("refuses a wrong name, an unsupported model and a user's path, and stores nothing", async () => {
  const admin = apiAs(await addUser("admin"));
  expect((await refusalOf(admin.models.addBuiltIn({ local: "acme/typo" }))).message).toContain("acme/typo");
  expect((await refusalOf(admin.models.addBuiltIn({ local: "acme/gpt" }))).message).toContain(
    "GPT2LMHeadModel",
  );
  for (const call of [admin.models.addBuiltIn, admin.models.adopt]) {
    expect(await refusalOf(call({ local: home }))).toMatchObject({
      code: "forbidden",
      data: { field: "local" },
    });
  }
  expect((await refusalOf(operator.models.adopt({ local: path.join(home, "absent") }))).code).toBe(
    "not_found",
  );
  expect(await operator.models.list()).toEqual([]);
});

test("an administrator adds a Hub model with a job that downloads and probes it", async () => {
  const admin = apiAs(await addUser("admin"));
  const added = await admin.models.addBuiltIn({ local: "acme/tiny" });
  expect(added).toMatchObject({ name: "tiny", status: "unprobed", cleared: true });
  await attend(added.job.id);
  expect(await admin.models.get(added)).toMatchObject({
    status: "ready",
    job: null,
    profile: { family: "built-in" },
  });
  expect((await refusalOf(admin.models.addBuiltIn({ local: "acme/tiny" }))).code).toBe("conflict");
  expect((await admin.models.adopt({ local: "acme/tiny" })).id).toBe(added.id);
});

test("an adopted Hub model is downloaded when first refreshed, with progress in bytes", async () => {
  const model = await readModel((await operator.models.adopt({ local: "acme/later" })).id);
  const stages = [];
  const { identity } = await refreshProfile(model, { report: (stage) => stages.push(stage) });
  const finished = stages.filter(({ done, total, unit }) => done === total && unit === "bytes");
  expect(new Set(finished.map(({ stage }) => stage))).toEqual(
    new Set(["Downloading the model", "Converting the model"]),
  );
  const { replicas, release } = await openReplicas(model, {});
  release();
  expect(replicas).toMatchObject([{ identity, endpoint: { cleared: true } }]);
  expect(await modelServerUrls(model)).toEqual([]);
  await requireClearance([model], []);
});

test("a folder that is trained again becomes another model", async () => {
  const config = { max_position_embeddings: 1024 };
  const local = await writeFiles(path.join(home, "tuned"), tinyLlama({ config }));
  const first = await operator.models.adopt({ local });
  await giveResults(first);
  expect((await operator.models.adopt({ local: `${local}/` })).id).toBe(first.id);
  await writeFiles(local, tinyLlama({ config, seed: 1 }));
  await attend((await operator.models.probe(first)).job.id);
  expect(await operator.models.get(first)).toMatchObject({ status: "displaced", profile: first.profile });
  expect((await operator.models.adopt({ local })).name).toBe("tuned (2)");
});
