import { expect, onTestFinished, test } from "vitest";
import { startHubServer } from "./servers/hub-server";
import { CLIENT, startIdentityProvider } from "./servers/identity-provider";
import { commandLine } from "./support/command";
import { jsonLines, solveSum, sums, writeExam } from "./support/exam";
import { serve } from "./support/registry";
import { restClient } from "./support/rest-client";
import { siteAuthority } from "./support/site-authority";

test("the web process, workers and commands trust a site's authority when told to, and only then", async () => {
  const site = siteAuthority();
  const [model, hub, provider, database] = await Promise.all([
    serve({ answer: solveSum }),
    startHubServer({
      repositories: { "datasets/site/sums": { files: { "test.jsonl": jsonLines(sums(4)) } } },
    }),
    startIdentityProvider("https://portal.example.test/", site.front),
    site.database(),
  ]);
  onTestFinished(() => Promise.all([hub.close(), provider.close()]));
  const url = await site.front(model.url);
  const env = {
    DATABASE_URL: `${database}?sslmode=verify-full`,
    HF_ENDPOINT: await site.front(hub.url),
    NODE_EXTRA_CA_CERTS: site.bundle,
  };
  const cli = commandLine({ env });
  const portal = await cli.serve();
  const rest = restClient(portal.url, await cli.tokenFor("admin", "evaluator"));
  const outcome = async ({ id }) =>
    (await (await rest.send(`/jobs/${id}/events`)).text()).match(/"status":"\w+"/g).at(-1);

  const { id } = await rest.post("/models/adopt", { url, model: model.model });
  const signIn = { label: "Card", scopes: "openid", groupsClaim: "groups", groups: [], ...CLIENT };
  await rest.put("/settings/provider", { ...signIn, issuer: provider.issuer });
  const source = { kind: "hub", name: "site/sums" };
  expect(await outcome(await rest.post("/imports", { name: "sums", source, public: true }))).toMatch(
    "completed",
  );
  expect(
    await outcome(await rest.post("/evaluations", { models: [id], tasks: ["doctrine-sample"], limit: 3 })),
  ).toMatch("completed");
  const evaluation = [
    "eval",
    "--url",
    url,
    "--model",
    model.model,
    "--task",
    writeExam({ rows: sums(3) }).file,
  ];
  expect(await cli.run(evaluation)).toMatchObject({ code: 0 });

  async function failures(settings) {
    const { findings } = JSON.parse((await cli.run(["doctor", "--json"], settings)).stdout);
    const failed = findings.filter(({ status }) => status === "failed");
    for (const { message } of failed) expect(message).toContain("NODE_EXTRA_CA_CERTS");
    return failed.map(({ check }) => check);
  }
  const unchecked = { NODE_EXTRA_CA_CERTS: "", DATABASE_URL: `${database}?sslmode=require` };
  expect(await Promise.all([{}, { NODE_EXTRA_CA_CERTS: "" }, unchecked].map(failures))).toEqual([
    [],
    ["Database"],
    ["Identity provider", "Hub", "Model server"],
  ]);
  // The queue has a driver of its own, which must read sslmode alike.
  await cli.start(["worker"], unchecked).prints(/worker\.ready/);
}, 120_000);
